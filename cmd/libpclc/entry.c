//go:build cgo

/* The library's entry points. Each is C, so that a forked child, in which Go's
 * threads are gone, is turned away before it can wait for them. */
#include <pthread.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "_cgo_export.h"

static int forked;
static pthread_key_t last_error;

#ifndef _WIN32
static void note_fork(void) { forked = 1; }
#endif

__attribute__((constructor)) static void start(void) {
    pthread_key_create(&last_error, free);
#ifndef _WIN32
    pthread_atfork(NULL, NULL, note_fork);
#endif
}

/* Takes over a message from malloc. */
void pclc_keep_error(char *message) {
    free(pthread_getspecific(last_error));
    pthread_setspecific(last_error, message);
}

const char *pclc_error(void) {
    if (forked) {
        return "pclc cannot run in a forked child of a process that had loaded it; "
               "start a new process instead, or load pclc after the fork";
    }
    const char *message = pthread_getspecific(last_error);
    return message ? message : "";
}

/* The solver computes with NaN, infinity and subnormal numbers on purpose, so the
 * caller's traps, rounding and flushing to zero are set aside until it returns. */
#ifdef __x86_64__
static unsigned set_default_arithmetic(void) {
    enum { DEFAULT_MXCSR = 0x1f80 };
    unsigned callers = _mm_getcsr();
    _mm_setcsr(DEFAULT_MXCSR);
    return callers;
}
static void restore_arithmetic(const unsigned *callers) { _mm_setcsr(*callers); }
#define DEFAULT_ARITHMETIC \
    __attribute__((cleanup(restore_arithmetic))) unsigned callers = set_default_arithmetic()
#else
#define DEFAULT_ARITHMETIC
#endif

#define ENTER(failed)          \
    if (forked) return failed; \
    DEFAULT_ARITHMETIC

/* Go sees systems and projectors as numbers, and cannot say const. */
#define ID(object) ((uintptr_t)(object))
#define IN(array) ((double *)(array))

pclc_system *pclc_open(const char *path) {
    ENTER(NULL);
    return (pclc_system *)goOpen((char *)path);
}

pclc_system *pclc_load(const void *data, size_t size, const char *name) {
    ENTER(NULL);
    return (pclc_system *)goLoad((void *)data, size, (char *)name);
}

pclc_system *pclc_pair(const pclc_system *model, const pclc_system *laws) {
    ENTER(NULL);
    return (pclc_system *)goPair(ID(model), ID(laws));
}

void pclc_close(pclc_system *system) {
    ENTER();
    goRelease(ID(system));
}

int64_t pclc_count(const pclc_system *system, int list) {
    ENTER(-1);
    return goCount(ID(system), list);
}

const char *pclc_name(const pclc_system *system, int list, int64_t i) {
    ENTER(NULL);
    return goVariable(ID(system), list, i, 0);
}

const char *pclc_unit(const pclc_system *system, int list, int64_t i) {
    ENTER(NULL);
    return goVariable(ID(system), list, i, 1);
}

const char *pclc_info(const pclc_system *system) {
    ENTER(NULL);
    return goInfo(ID(system));
}

pclc_projector *pclc_bind(const pclc_system *system, const pclc_options *options) {
    ENTER(NULL);
    return (pclc_projector *)goBind(ID(system), (pclc_options *)options);
}

void pclc_unbind(pclc_projector *projector) {
    ENTER();
    goRelease(ID(projector));
}

int64_t pclc_project(const pclc_projector *projector, int64_t rows, const double *inputs,
                     const double *predicted, double *outputs, int32_t *status, double *distance) {
    ENTER(-1);
    return goProject(ID(projector), rows, IN(inputs), IN(predicted), outputs, status, distance);
}

int64_t pclc_predict(const pclc_projector *projector, int64_t rows, const double *inputs,
                     double *outputs, int32_t *status, double *distance, double *std) {
    ENTER(-1);
    return goPredict(ID(projector), rows, IN(inputs), outputs, status, distance, std);
}

int64_t pclc_predict_raw(const pclc_system *model, int64_t rows, const double *inputs,
                         double *predicted) {
    ENTER(-1);
    return goPredictRaw(ID(model), rows, IN(inputs), predicted);
}

int64_t pclc_derivative(const pclc_projector *projector, int64_t rows, const double *inputs,
                        const double *predicted, const double *outputs, double *jacobian) {
    ENTER(-1);
    return goDerivative(ID(projector), rows, IN(inputs), IN(predicted), IN(outputs), jacobian);
}

const char *pclc_describe(const pclc_projector *projector, int32_t status) {
    ENTER(NULL);
    return goDescribe(ID(projector), status);
}

void *pclc_compiled(const pclc_system *system, size_t *size) {
    ENTER(NULL);
    return goCompiled(ID(system), size);
}

void *pclc_spread(const pclc_system *system, int64_t rows, const double *predicted, size_t *size) {
    ENTER(NULL);
    return goSpread(ID(system), rows, IN(predicted), size);
}

void *pclc_calibrate(const pclc_system *system, const pclc_options *options, int64_t rows,
                     const double *inputs, const double *predicted, const double *truth,
                     size_t *size, char **report) {
    ENTER(NULL);
    return goCalibrate(ID(system), (pclc_options *)options, rows, IN(inputs), IN(predicted),
                       IN(truth), size, report);
}

void pclc_free(void *memory) { free(memory); }

int64_t pclc_convert(const char *from, const char *to, double *scale, double *offset) {
    ENTER(-1);
    return goConvert((char *)from, (char *)to, scale, offset);
}
