/* support.h: what every benchmark needs: a way to stop, a clock, memory and CSV cells.
 *
 * A benchmark has nothing to recover from, so a fault ends the process. */
#ifndef KERNELS_SUPPORT_H
#define KERNELS_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define STOPS __attribute__((noreturn, format(printf, 1, 2)))

enum { EXIT_FAILED = 1, EXIT_REFUSED = 2 };

/* If set, called with the exit status before the process ends; MPI programs stop their other ranks here. */
extern void (*before_stop)(int status);

/* Both print a line on stderr and exit: `fail` when a call or a check went wrong, `refuse` when the request
 * cannot be met. */
void fail(const char *format, ...) STOPS;
void refuse(const char *format, ...) STOPS;

double now_s(void);

void sort_numbers(double *values, size_t count);

/* Sorts `values`, of which there is at least one. */
double median(double *values, size_t count);

/* Zeroed memory, never NULL. */
void *allocate_zeroed(size_t count, size_t size);

/* Refuses unless `needed` bytes fit in the `available` bytes of `place`. */
void require_memory(const char *place, size_t needed, size_t available);

/* What this node can give without swapping; SIZE_MAX if it does not say. */
size_t host_memory_available(void);

/* The table on stdout. Each call adds a cell to the current row, and every row must name the same columns in
 * the same order. An unknown number is NAN and gives an empty cell. Nothing appears before `csv_finish`, so a
 * run that fails prints no row. */
void csv_text(const char *column, const char *text);
void csv_count(const char *column, double whole_number);
void csv_number(const char *column, double number);
void csv_end_row(void);
void csv_finish(void);

/* Test data: a value that looks random and has no period within 64-bit indices. */
static inline uint32_t scramble(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U) >> 32);
}

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t divide_up(size_t total, size_t part) {
    return total / part + (total % part != 0);
}

#ifdef __cplusplus
}
#endif
#endif
