#include "common/stats/sample.h"

#include "common/stats/median.h"

#include <math.h>
#include <stdlib.h>

static int compare_jobs(const void *a, const void *b) {
    const struct observation *left = a, *right = b;
    return (left->job > right->job) - (left->job < right->job);
}

size_t observations_pool(struct observation *observations, size_t count, double *scratch) {
    size_t left = 0;
    if (count > 1) qsort(observations, count, sizeof *observations, compare_jobs);
    for (size_t next = 0; next < count;) {
        uint64_t job = observations[next].job;
        size_t taken = 0;
        do scratch[taken++] = observations[next++].value;
        while (job && next < count && observations[next].job == job);
        observations[left++] = (struct observation){.value = median_of(scratch, taken), .job = job};
    }
    return left;
}

size_t trimmed_kept(size_t count) {
    return count - 2 * (count / 8);
}

static struct trimmed trimmed_of_sorted(const double *values, size_t count) {
    struct trimmed trimmed = {.count = count, .kept = trimmed_kept(count)};
    size_t outer = (count - trimmed.kept) / 2;
    const double *kept = values + outer;
    /* Sums of distances from the first, so that equal values give exactly no spread. */
    double first = kept[0], span = kept[trimmed.kept - 1] - first, sum = 0;
    for (size_t i = 0; i < trimmed.kept; i++) sum += kept[i] - first;
    trimmed.mean = first + sum / (double)trimmed.kept;
    double centre = (sum + (double)outer * span) / (double)count;
    trimmed.squares = (double)outer * (centre * centre + (span - centre) * (span - centre));
    for (size_t i = 0; i < trimmed.kept; i++)
        trimmed.squares += (kept[i] - first - centre) * (kept[i] - first - centre);
    return trimmed;
}

struct trimmed trimmed_of(double *values, size_t count) {
    values_sort(values, count);
    return trimmed_of_sorted(values, count);
}

struct sample sample_of(double *values, size_t count, const struct observation *pooled, size_t pooled_count) {
    struct sample sample = {.median = median_of(values + (count - 1) / 2, 2 - count % 2),
                            .smallest_gap = INFINITY,
                            .all.count = count,
                            .independent.count = pooled ? pooled_count : count,
                            .jobs = pooled && pooled[0].job ? pooled : NULL};
    sample.min = values[0];
    sample.max = values[count - 1];
    for (size_t i = 1; i < count; i++) {
        double gap = values[i] > values[i - 1] ? values[i] - values[i - 1] : INFINITY;
        if (gap < sample.smallest_gap) sample.smallest_gap = gap;
    }
    if (sample.min <= 0) return sample;

    for (size_t i = 0; i < count; i++) values[i] = log(values[i]);
    sample.all = sample.independent = trimmed_of_sorted(values, count);
    if (!pooled) return sample;
    for (size_t i = 0; i < pooled_count; i++) values[i] = log(pooled[i].value);
    sample.independent = trimmed_of(values, pooled_count);
    return sample;
}
