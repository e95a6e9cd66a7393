/* Each mistake must give an error, and leave the library working. Run it beside splitter.law. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pclc.h"

static int faults;

static void expect(int failed, const char *words) {
    if (!failed || !strstr(pclc_error(), words)) {
        printf("want an error with \"%s\", got \"%s\"\n", words, failed ? pclc_error() : "none");
        faults++;
    }
}

int main(void) {
    pclc_system *system = pclc_open("splitter.law");
    pclc_projector *projector = pclc_bind(system, NULL);
    double feed = 10, flows[2] = {3.5, 7};
    const char *law = "system s\noutput a [m]\nlaw l: a = 1 [s]\n";

    expect(!pclc_open("absent.law"), "absent.law");
    expect(!pclc_load(law, strlen(law), "s.law"), "s.law:3:");
    expect(!pclc_load(law, strlen(law), "s.lawc"), "s.lawc: not a");
    expect(!pclc_bind(NULL, NULL), "NULL");
    expect(!pclc_bind(system, &(pclc_options){.laws = "heat"}), "no law or set named \"heat\"");
    expect(!pclc_bind(system, &(pclc_options){.params = "k"}), "k=6.5");
    expect(!pclc_bind(system, &(pclc_options){.metric = law, .metric_size = 9}), "not a metric");
    expect(!pclc_name(system, PCLC_INPUTS, 1), "no entry 1");
    expect(pclc_project(projector, -1, &feed, flows, flows, NULL, NULL) < 0, "rows is -1");
    expect(pclc_project(projector, 1, NULL, flows, flows, NULL, NULL) < 0, "inputs is NULL");
    expect(pclc_predict(projector, 1, &feed, flows, NULL, NULL, NULL) < 0, "no model");

    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        expect(pclc_project(projector, 1, &feed, flows, flows, NULL, NULL) < 0, "forked child");
        pclc_unbind(projector);
        _exit(faults);
    }
    int ended;
    waitpid(child, &ended, 0);
    faults += ended != 0;

    pclc_close(system);
    expect(pclc_count(system, PCLC_INPUTS) < 0, "closed");
    faults += pclc_project(projector, 1, &feed, flows, flows, NULL, NULL) != 0;
    pclc_unbind(projector);
    expect(pclc_project(projector, 1, &feed, flows, flows, NULL, NULL) < 0, "closed");
    return faults;
}
