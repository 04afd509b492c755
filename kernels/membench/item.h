/* item.h: the work of one item, compiled for every back end so that all index the same way, in 64 bits. */
#ifndef MEMBENCH_ITEM_H
#define MEMBENCH_ITEM_H

#include "backend.h"

#ifdef __CUDACC__
#define ITEM_FUNCTION static inline __host__ __device__
#else
#define ITEM_FUNCTION static inline
#endif

/* A count and not an end, so that compilers unroll both patterns alike and neither looks better for it. */
struct span {
    size_t first, count, step;
};

ITEM_FUNCTION struct span item_span(struct shape shape, bool interleaved, size_t item) {
    struct span span = {item, shape.whole_rows + (item < shape.last_row), shape.items};
    if (interleaved) return span;
    span.first = item * shape.per_item;
    span.step = 1;
    const size_t left = span.first < shape.elements ? shape.elements - span.first : 0;
    span.count = left < shape.per_item ? left : shape.per_item;
    return span;
}

ITEM_FUNCTION uint64_t span_sum(struct span span, const uint32_t *values) {
    uint64_t sum = 0;
    for (size_t n = 0, i = span.first; n < span.count; n++, i += span.step) sum += values[i];
    return sum;
}

ITEM_FUNCTION void span_triad(struct span span, double *__restrict__ a, const double *__restrict__ b,
                              const double *__restrict__ c, double scalar) {
    for (size_t n = 0, i = span.first; n < span.count; n++, i += span.step) a[i] = b[i] + scalar * c[i];
}

#endif
