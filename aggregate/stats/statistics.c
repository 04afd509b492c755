#include "aggregate/stats/statistics.h"

#include "common/stats/median.h"

#include <math.h>

/* Threads deliver values in any order, so a sum must not round as it goes. Each term, at most 1 in size,
 * is cut into slices on fixed grids so coarse that slices add up exactly (after Demmel and Nguyen). */
enum { SLICES = 3 };

struct grids {
    double rounder[SLICES];
};

static struct grids grids_for(size_t count) {
    double headroom = (double)((uint64_t)2 << (64 - __builtin_clzll(count))), finer = headroom * 0x1p-52;
    return (struct grids){{1.5 * headroom, 1.5 * headroom * finer, 1.5 * headroom * finer * finer}};
}

/* Two values are summed side by side. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

static inline pair pair_at(const double *values, size_t position, size_t count, double filler) {
    return (pair){values[position], position + 1 < count ? values[position + 1] : filler};
}

static inline long double total(pair sum) {
    return sum[0] + sum[1];
}

static inline pair add_slice(pair *sum, pair term, double rounder) {
    pair slice = (term + rounder) - rounder;
    *sum += slice;
    return term - slice;
}

/* The power of two that brings `size` below 1. */
static double scale_for(double size) {
    int exponent;
    frexp(size, &exponent);
    return ldexp(1, exponent < -1000 ? 1000 : -exponent);
}

/* Some runs, and how many values they have in all. */
struct runs {
    const struct value_run *first, *end;
    size_t count;
};

static double mean_of(struct runs runs, double scale, struct grids grids) {
    pair high = {0}, middle = {0}, low = {0};
    for (const struct value_run *run = runs.first; run < runs.end; run++) {
        for (size_t i = 0; i < run->count; i += 2) {
            pair rest = add_slice(&high, pair_at(run->values, i, run->count, 0) * scale, grids.rounder[0]);
            add_slice(&low, add_slice(&middle, rest, grids.rounder[1]), grids.rounder[2]);
        }
    }
    return (double)((total(high) + total(middle) + total(low)) / (long double)runs.count / scale);
}

/* Sums the distances from the mean, so that large close values lose nothing. */
static double stddev_of(struct runs runs, const struct statistics *known, double scale, struct grids grids) {
    double mean = known->mean * scale, spread = scale_for(known->max * scale - known->min * scale);
    pair high = {0}, low = {0}, square_high = {0}, square_low = {0};
    for (const struct value_run *run = runs.first; run < runs.end; run++) {
        for (size_t i = 0; i < run->count; i += 2) {
            pair distance = (pair_at(run->values, i, run->count, known->mean) * scale - mean) * spread;
            add_slice(&low, add_slice(&high, distance, grids.rounder[0]), grids.rounder[1]);
            add_slice(&square_low, add_slice(&square_high, distance * distance, grids.rounder[0]),
                      grids.rounder[1]);
        }
    }
    long double count = (long double)known->count, sum = total(high) + total(low);
    long double squares = total(square_high) + total(square_low) - sum * sum / count;
    return (double)(sqrtl(squares / (count - 1)) / spread / scale);
}

/* All but the median and its interval. There is at least one value. */
static struct statistics moments_of(struct runs runs) {
    double min = INFINITY, max = -INFINITY;
    for (const struct value_run *run = runs.first; run < runs.end; run++) {
        for (size_t i = 0; i < run->count; i++) {
            min = run->values[i] < min ? run->values[i] : min;
            max = run->values[i] > max ? run->values[i] : max;
        }
    }
    struct statistics all = {
        .count = runs.count, .min = min, .mean = min, .stddev = runs.count > 1 ? 0 : NAN, .max = max};
    if (min == max) return all;
    double scale = scale_for(-min > max ? -min : max);
    struct grids grids = grids_for(runs.count);
    all.mean = mean_of(runs, scale, grids);
    all.stddev = stddev_of(runs, &all, scale, grids);
    return all;
}

static struct statistics with_median(struct statistics all, struct median_interval interval) {
    all.median = interval.median;
    all.median_low = interval.low;
    all.median_high = interval.high;
    return all;
}

/* Each group of a sweep without repeats is such a case. */
static struct statistics of_one_value(double value) {
    return (struct statistics){.count = 1,
                               .min = value,
                               .median = value,
                               .mean = value,
                               .stddev = NAN,
                               .max = value,
                               .median_low = NAN,
                               .median_high = NAN};
}

struct statistics statistics_of(double *values, size_t count) {
    if (count == 1) return of_one_value(*values);
    struct value_run run = {.values = values, .count = count};
    struct statistics all = {.min = NAN, .mean = NAN, .stddev = NAN, .max = NAN};
    if (count) all = moments_of((struct runs){.first = &run, .end = &run + 1, .count = count});
    return with_median(all, median_interval_of(values, count));
}

struct statistics statistics_by_sorting(double *values, size_t count) {
    if (!count) return statistics_of(values, count);
    values_sort(values, count);
    struct value_run run = {.values = values, .count = count};
    struct statistics all = moments_of((struct runs){.first = &run, .end = &run + 1, .count = count});
    return with_median(all, median_interval_of_sorted(values, count));
}

struct value_run runs_join(const struct value_run *runs, size_t run_count, struct buffer *scratch) {
    scratch->length = 0;
    for (size_t i = 0; i < run_count; i++)
        buffer_append(scratch, (const char *)runs[i].values, runs[i].count * sizeof(double));
    return (struct value_run){.values = (void *)scratch->data, .count = scratch->length / sizeof(double)};
}

/* Two values between which the median's interval almost surely lies, from a share of the values. */
static void guess_window(struct runs runs, struct buffer *scratch, double *low, double *high) {
    size_t stride = runs.count / (size_t)(12 * sqrt((double)runs.count)), at = 0;
    uint64_t random = 1;
    scratch->length = 0;
    for (const struct value_run *run = runs.first; run < runs.end; at -= run++->count) {
        for (; at < run->count; at += 1 + (random >> 33) % (2 * stride)) {
            buffer_append(scratch, (const char *)&run->values[at], sizeof(double));
            random = random * 6364136223846793005U + 1442695040888963407U;
        }
    }
    double *share = (void *)scratch->data;
    size_t count = scratch->length / sizeof(double), margin = (size_t)(3 * sqrt((double)count));
    values_sort(share, count);
    *low = share[count / 2 - margin];
    *high = share[count / 2 + margin];
}

/* Copies only the values near the median. False in the rare case that those were too few. */
static bool find_median_in_window(struct runs runs, struct buffer *scratch,
                                  struct median_interval *interval) {
    double low, high;
    guess_window(runs, scratch, &low, &high);
    size_t below = 0, up_to_high = 0, rank = median_interval_rank(runs.count);
    scratch->length = 0;
    for (const struct value_run *run = runs.first; run < runs.end; run++) {
        double *near = (void *)buffer_reserve(scratch, run->count * sizeof(double));
        size_t taken = 0;
        for (size_t i = 0; i < run->count; i++) {
            double value = near[taken] = run->values[i];
            below += value < low;
            up_to_high += value <= high;
            taken += (value >= low) & (value <= high);
        }
        if (low < high) scratch->length += taken * sizeof(double);
    }
    if (below >= rank || up_to_high <= runs.count - rank) return false;
    *interval = low < high
                    ? median_interval_of_part((void *)scratch->data, up_to_high - below, below, runs.count)
                    : (struct median_interval){.median = low, .low = low, .high = low};
    return true;
}

struct statistics statistics_of_runs(const struct value_run *first, size_t run_count,
                                     struct buffer *scratch) {
    enum { MOST_COPIED = 1 << 17 };
    struct runs runs = {.first = first, .end = run_count ? first + run_count : first};
    for (size_t i = 0; i < run_count; i++) runs.count += first[i].count;
    struct median_interval interval;
    if (runs.count > MOST_COPIED && find_median_in_window(runs, scratch, &interval))
        return with_median(moments_of(runs), interval);
    struct value_run all = runs_join(first, run_count, scratch);
    return statistics_of(all.values, all.count);
}
