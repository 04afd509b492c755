/* statistics.h: exact statistics of a list of finite numbers, the same to the last bit in any order. */
#ifndef QSWEEP_AGGREGATE_STATS_STATISTICS_H
#define QSWEEP_AGGREGATE_STATS_STATISTICS_H

#include "aggregate/select/own_columns.h"
#include "common/base/text.h"

/* NaN where there are too few values: all of them for none, `stddev` for one, and the interval for five. */
struct statistics {
    size_t count;
    double min, median, mean, stddev /* of a sample: over n - 1 */, max;
    double median_low, median_high; /* the median's 95% interval */
};

enum statistic {
    STATISTIC_COUNT,
    STATISTIC_MIN,
    STATISTIC_MEDIAN,
    STATISTIC_MEAN,
    STATISTIC_STDDEV,
    STATISTIC_MAX,
    STATISTICS,
};

/* In the order of STATISTIC_NAMES. */
static inline double statistic_at(const struct statistics *all, size_t position) {
    return (double[]){(double)all->count, all->min, all->median, all->mean, all->stddev, all->max}[position];
}

struct value_run {
    double *values;
    size_t count;
};

/* Reorders the values. */
struct statistics statistics_of(double *values, size_t count);
/* The same, and leaves them sorted. */
struct statistics statistics_by_sorting(double *values, size_t count);
/* Of the values of all runs, which stay as they are. Of many values, `scratch` gets only a small share. */
struct statistics statistics_of_runs(const struct value_run *first, size_t run_count, struct buffer *scratch);
/* Puts them all into `scratch`. */
struct value_run runs_join(const struct value_run *runs, size_t run_count, struct buffer *scratch);

#endif
