/* pclc: make a model's predictions obey physical laws.
 *
 * Build the library with
 *     go build -buildmode=c-shared -o libpclc.so ./cmd/libpclc
 *
 * Arrays are row-major doubles in the law file's declared order and units. (In
 * Fortran that is an array (width, rows).) There are three widths:
 *     inputs      PCLC_INPUTS
 *     predicted   PCLC_PREDICTED: the outputs that a model predicts
 *     outputs     PCLC_OUTPUTS: those, and then the unknowns
 *
 * A function that fails returns NULL or -1, and pclc_error says why. A row that
 * fails is no such failure: it gets a nonzero status, and outputs of NaN.
 *
 * Any function may be called from any thread, and threads may share systems and
 * projectors. No pointer is kept after a call. Text is UTF-8; text that a
 * function returns lasts until its system or projector is closed.
 *
 * The library does not survive fork. In a child of a process that had loaded it,
 * every call fails.
 */
#ifndef PCLC_H
#define PCLC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A system of laws, with its model if it came from a model file. */
typedef struct pclc_system pclc_system;
/* A system bound to a choice of laws, params and metric. */
typedef struct pclc_projector pclc_projector;

/* Why this thread's last failed call failed. The text lasts until its next failure. */
const char *pclc_error(void);

/* Systems */

/* Reads a law file, a .lawc file or a model file. */
pclc_system *pclc_open(const char *path);
/* The same from memory. Messages call it name, and a law file's tables are sought beside name. */
pclc_system *pclc_load(const void *data, size_t size, const char *name);
/* Pairs a model with other laws, matching variables by name. */
pclc_system *pclc_pair(const pclc_system *model, const pclc_system *laws);
/* Releases a system. Its projectors go on working. NULL is allowed. */
void pclc_close(pclc_system *system);

enum pclc_list { PCLC_INPUTS, PCLC_PREDICTED, PCLC_OUTPUTS };

/* The length of one of the lists, and the name and declared unit of its entry i, from 0. */
int64_t pclc_count(const pclc_system *system, int list);
const char *pclc_name(const pclc_system *system, int list, int64_t i);
const char *pclc_unit(const pclc_system *system, int list, int64_t i);
/* All that is known of a system, as JSON: name, inputs, outputs, predicted, laws,
 * sets, params, needs_spread, and members, which is 0 if there is no model. */
const char *pclc_info(const pclc_system *system);

/* Projecting and predicting */

/* All zero means every law, the law file's params, the model's metric or else the
 * law file's sigmas, and all cores. */
typedef struct pclc_options {
    const char *laws;    /* laws and sets to obey, as "a,b"; NULL for all, "" for none */
    const char *without; /* laws and sets to leave out */
    const char *params;  /* changed params in their declared units, as "k=6,m=2.5" */
    const void *metric;  /* the contents of a metric file, of metric_size bytes */
    size_t metric_size;
    const double *sigma; /* or else a sigma for each predicted output; 0 keeps the law file's */
    int64_t threads;     /* the most that one call uses */
} pclc_options;

/* options may be NULL. It fails if an output that can move has no sigma. */
pclc_projector *pclc_bind(const pclc_system *system, const pclc_options *options);
/* Releases a projector, once no call is using it. NULL is allowed. */
void pclc_unbind(pclc_projector *projector);

/* Moves each row of predicted to the nearest lawful point, and returns the number
 * of rows that failed. outputs may be predicted itself if there are no unknowns,
 * and must not otherwise overlap it. status (0 for ok) and distance (in sigmas)
 * get an entry for each row, unless they are NULL. */
int64_t pclc_project(const pclc_projector *projector, int64_t rows, const double *inputs,
                     const double *predicted, double *outputs, int32_t *status, double *distance);
/* The same with the model's own predictions: the answers that pclc eval judges.
 * std, unless NULL, gets each output's standard deviation over an ensemble. */
int64_t pclc_predict(const pclc_projector *projector, int64_t rows, const double *inputs,
                     double *outputs, int32_t *status, double *distance, double *std);
/* The model's predictions, not projected. Returns 0. */
int64_t pclc_predict_raw(const pclc_system *model, int64_t rows, const double *inputs,
                         double *predicted);
/* The derivative of each projected row by its prediction: a matrix of outputs by
 * predicted for each row, which is NaN where there is none. Returns 0. */
int64_t pclc_derivative(const pclc_projector *projector, int64_t rows, const double *inputs,
                        const double *predicted, const double *outputs, double *jacobian);
/* A status in words, such as "ok" or "infeasible: mass". */
const char *pclc_describe(const pclc_projector *projector, int32_t status);

/* Files in memory. Each function sets *size, and returns memory for pclc_free. */

/* The system's laws as a .lawc file. */
void *pclc_compiled(const pclc_system *system, size_t *size);
/* A metric file that weighs each output with no sigma by the spread of its predictions. */
void *pclc_spread(const pclc_system *system, int64_t rows, const double *predicted, size_t *size);
/* A metric file fitted to the errors of predicted, as by pclc calibrate. It fails
 * if truth breaks a law systematically. Unless report is NULL, *report gets JSON
 * text for pclc_free, with the keys raw, chosen and candidates. */
void *pclc_calibrate(const pclc_system *system, const pclc_options *options, int64_t rows,
                     const double *inputs, const double *predicted, const double *truth,
                     size_t *size, char **report);
void pclc_free(void *memory);

/* Finds how a value v in one unit becomes v * *scale + *offset in another. Returns 0. */
int64_t pclc_convert(const char *from, const char *to, double *scale, double *offset);

#ifdef __cplusplus
}
#endif
#endif
