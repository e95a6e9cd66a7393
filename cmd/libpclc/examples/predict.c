/* Prints a model's lawful outputs at one row of inputs. Usage: predict MODEL INPUT... */
#include <stdio.h>
#include <stdlib.h>

#include "pclc.h"

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

int main(int argc, char **argv) {
    if (argc < 2) fail("usage: predict MODEL INPUT...");
    pclc_system *model = pclc_open(argv[1]);
    if (!model) fail(pclc_error());
    pclc_options options = {.threads = 1};
    pclc_projector *projector = pclc_bind(model, &options);
    if (!projector) fail(pclc_error());

    int64_t n_in = pclc_count(model, PCLC_INPUTS), n_out = pclc_count(model, PCLC_OUTPUTS);
    if (argc != 2 + n_in) fail("give a value for each of the model's inputs");
    double *inputs = calloc(n_in + n_out, sizeof(double));
    if (!inputs) fail("out of memory");
    double *outputs = inputs + n_in;
    for (int64_t i = 0; i < n_in; i++) inputs[i] = strtod(argv[2 + i], NULL);

    int32_t status;
    if (pclc_predict(projector, 1, inputs, outputs, &status, NULL, NULL) < 0) fail(pclc_error());
    if (status != 0) fail(pclc_describe(projector, status));
    for (int64_t j = 0; j < n_out; j++) {
        printf("%s %.17g %s\n", pclc_name(model, PCLC_OUTPUTS, j), outputs[j],
               pclc_unit(model, PCLC_OUTPUTS, j));
    }

    free(inputs);
    pclc_unbind(projector);
    pclc_close(model);
    return 0;
}
