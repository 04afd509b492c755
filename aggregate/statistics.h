/* statistics.h: exact statistics of a list of finite numbers, the same to the last bit in any order. */
#ifndef QSWEEP_AGGREGATE_STATISTICS_H
#define QSWEEP_AGGREGATE_STATISTICS_H

#include <stddef.h>

/* NaN where there are too few values: all of them for none, and `stddev` for one. */
struct statistics {
    size_t count;
    double min, median, mean, stddev /* of a sample: over n - 1 */, max;
};

/* Reorders the values. */
struct statistics statistics_of(double *values, size_t count);

#endif
