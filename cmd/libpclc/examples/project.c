/* Makes three predictions lawful. Usage: project splitter.law */
#include <stdio.h>

#include "pclc.h"

enum { ROWS = 3 };

int main(int argc, char **argv) {
    pclc_system *system = pclc_open(argc > 1 ? argv[1] : "splitter.law");
    pclc_projector *projector = system ? pclc_bind(system, NULL) : NULL;
    if (!projector) {
        fprintf(stderr, "%s\n", pclc_error());
        return 1;
    }
    if (pclc_count(system, PCLC_INPUTS) != 1 || pclc_count(system, PCLC_OUTPUTS) != 2) {
        fprintf(stderr, "this program is for one input and two outputs\n");
        return 1;
    }

    double feed[ROWS] = {10, 1, -1};
    double flows[ROWS][2] = {{3.5, 7}, {-0.2, 1.1}, {0.3, 0.5}};
    int32_t status[ROWS];
    if (pclc_project(projector, ROWS, feed, flows[0], flows[0], status, NULL) < 0) {
        fprintf(stderr, "%s\n", pclc_error());
        return 1;
    }
    for (int row = 0; row < ROWS; row++) {
        for (int j = 0; j < 2 && status[row] == 0; j++) {
            printf("%s = %.3f, ", pclc_name(system, PCLC_OUTPUTS, j), flows[row][j]);
        }
        printf("%s\n", pclc_describe(projector, status[row]));
    }

    pclc_unbind(projector);
    pclc_close(system);
    return 0;
}
