/* median.h: the median of some values, and a 95% interval for it that assumes nothing about their shape. */
#ifndef QSWEEP_STATS_MEDIAN_H
#define QSWEEP_STATS_MEDIAN_H

#include <stdbool.h>
#include <stddef.h>

enum { FEWEST_FOR_INTERVAL = 6 };

/* `low` and `high` are NaN for fewer than FEWEST_FOR_INTERVAL values, and `median` for none. */
struct median_interval {
    double median, low, high;
};

/* These reorder the values, which are finite. */
double median_of(double *values, size_t count);
struct median_interval median_interval_of(double *values, size_t count);
/* There is at least one value. */
struct median_interval median_interval_of_sorted(const double *values, size_t count);
/* True if there is an interval, and both its ends are within `fraction` of the median. */
bool median_is_within(struct median_interval interval, double fraction);

/* The interval runs from the k-th smallest value to the k-th largest. This is k, or 0 if there is none: the
 * largest k for which fewer than k of `count` fair coins show heads with a chance of at most 2.5%. */
size_t median_interval_rank(size_t count);
/* The same interval for a part of `count` values. The part lacks only `below` smaller ones and some larger
 * ones, and holds every rank of the interval. */
struct median_interval median_interval_of_part(double *part, size_t part_count, size_t below, size_t count);

void values_sort(double *values, size_t count);

#endif
