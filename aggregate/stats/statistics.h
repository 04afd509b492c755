/* statistics.h: exact statistics of a list of finite numbers, the same to the last bit in any order. */
#ifndef QSWEEP_AGGREGATE_STATS_STATISTICS_H
#define QSWEEP_AGGREGATE_STATS_STATISTICS_H

#include "aggregate/select/own_columns.h"

#include <stddef.h>

/* NaN where there are too few values: all of them for none, and `stddev` for one. */
struct statistics {
    size_t count;
    double min, median, mean, stddev /* of a sample: over n - 1 */, max;
};

/* The readers know a table that qsweep wrote by these. */
/* In the order of STATISTIC_NAMES. */
static inline double statistic_at(const struct statistics *all, size_t position) {
    return (double[]){(double)all->count, all->min, all->median, all->mean, all->stddev, all->max}[position];
}

/* Reorders the values. */
struct statistics statistics_of(double *values, size_t count);

#endif
