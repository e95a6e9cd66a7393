// Reads a job from standard input, and prints what the emitted code makes of each row.
// The test defines CALL(name) and SIZE(name), which add the system's prefix.
#include <stdio.h>
#include <stdlib.h>

#include "laws.h"

static double *numbers(size_t n) { return calloc(n + 1, sizeof(double)); }

static double *scan(size_t n) {
    double *values = numbers(n);
    for (size_t k = 0; k < n; k++) {
        if (scanf("%lf", values + k) != 1) exit(1);
    }
    return values;
}

static void print(const double *values, int n) {
    for (int k = 0; k < n; k++) printf(values[k] == values[k] ? " %.17g" : " NaN", values[k]);
}

int main(void) {
    const size_t rows = (size_t)*scan(1);
    int laws[SIZE(LAWS) + 1], *status = calloc(rows, sizeof(int));
    for (int k = 0; k < SIZE(LAWS); k++) laws[k] = (int)*scan(1);
    CALL(options) o = {laws, NULL, NULL, numbers(rows), (int)*scan(1)};
    o.params = scan(SIZE(PARAMS));
    o.sigmas = scan(SIZE(PREDICTED));
    const double *inputs = scan(rows * SIZE(INPUTS)), *predicted = scan(rows * SIZE(OUTPUTS));
    double *outputs = numbers(rows * SIZE(OUTPUTS)), *residuals = numbers(SIZE(EQUATIONS)), *entries = numbers(SIZE(NONZEROS));
    size_t failed = CALL(project)(rows, inputs, predicted, &o, outputs, status);
    for (size_t row = 0; row < rows; row++) {
        failed -= status[row] != SIZE(STATUS_OK);
        CALL(residuals)(inputs + row * SIZE(INPUTS), predicted + row * SIZE(OUTPUTS), o.params, residuals);
        CALL(jacobian)(inputs + row * SIZE(INPUTS), predicted + row * SIZE(OUTPUTS), o.params, entries);
        printf("%d", status[row]);
        print(o.distances + row, 1);
        print(outputs + row * SIZE(OUTPUTS), SIZE(OUTPUTS));
        print(residuals, SIZE(EQUATIONS));
        for (int k = 0; k < SIZE(NONZEROS); k++) {
            printf(" %d %d", CALL(pattern)[k][0], CALL(pattern)[k][1]);
            print(entries + k, 1);
        }
        printf("\n");
    }
    return failed != 0;
}
