/* values.h: the numbers of one metric in one group, at eight bytes each. */
#ifndef QSWEEP_AGGREGATE_STATS_VALUES_H
#define QSWEEP_AGGREGATE_STATS_VALUES_H

#include "aggregate/stats/statistics.h"

#include <math.h>

/* Memory for millions of small things, taken from an arena in pieces that grow. Starts as {arena}. */
struct slab {
    struct arena *arena;
    char *next;
    size_t left, size;
};
/* Zeroed. `size` is a multiple of 8. */
void *slab_take(struct slab *slab, size_t size);

enum { FIRST_VALUES = 2 };

/* Neither the list nor its values move once one is added. Starts zeroed. */
struct values {
    double *next, *end;        /* in `first`, and then in one chunk after another */
    const struct values *more; /* another list of the same group and metric, once the threads are merged */
    double first[FIRST_VALUES];
};

void values_grow(struct slab *slab, struct values *values);
static inline double *values_add(struct slab *slab, struct values *values, double value) {
    if (values->next == values->end) values_grow(slab, values);
    *values->next = value;
    return values->next++;
}
/* Appends a struct value_run for each piece of the list and of `more`. Each list's are in the order added. */
void values_list_runs(const struct values *values, struct buffer *runs);
/* The list itself, and the first chunk, which mostly lies behind it. */
static inline void values_prefetch_start(const struct values *values) {
    __builtin_prefetch(values);
    __builtin_prefetch((const char *)values + 64);
    __builtin_prefetch((const char *)values + 128);
}
/* Then what it points to. */
static inline void values_prefetch_rest(const struct values *values) {
    __builtin_prefetch(values->next);
    __builtin_prefetch(values->end);
    if (values->more) values_prefetch_start(values->more);
}
void values_multiply(const struct values *values, double factor);

/* Where it matters which point or file a value is from, a list has a mark before each one's values.
 * Values are finite, so a mark is a NaN that holds the part's number. */
static inline double mark_of_part(size_t part) {
    uint64_t bits = 0x7ff8000000000000U | part;
    double mark;
    memcpy(&mark, &bits, sizeof mark);
    return mark;
}
static inline size_t part_of_mark(double mark) {
    uint64_t bits;
    memcpy(&bits, &mark, sizeof bits);
    return bits & ~0xfff8000000000000U;
}

#endif
