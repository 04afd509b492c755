#include "common/stats/sample.h"

#include "common/base/arena.h"
#include "common/stats/median.h"

#include <math.h>
#include <stdlib.h>

/* Neighbouring observations of one job. */
struct job_run {
    uint64_t job;
    size_t first, end;
};

static int compare_runs(const void *a, const void *b) {
    const struct job_run *left = a, *right = b;
    if (left->job != right->job) return left->job < right->job ? -1 : 1;
    return (left->first > right->first) - (left->first < right->first);
}

static bool is_in_order(const struct observation *observations, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (observations[i - 1].job > observations[i].job) return false;
    return true;
}

/* A job gives many values in a row, so there are far fewer runs to sort than values. */
static void sort_by_job(struct observation *observations, size_t count, double *scratch) {
    struct arena arena = {0};
    struct job_run *runs = NULL;
    size_t run_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && observations[end].job == observations[first].job; end++)
            scratch[end] = observations[end].value;
        *ARENA_PUSH(&arena, runs, run_count) =
            (struct job_run){.job = observations[first].job, .first = first, .end = end};
    }
    if (runs) qsort(runs, run_count, sizeof *runs, compare_runs);
    for (size_t run = 0; run < run_count; run++)
        for (size_t i = runs[run].first; i < runs[run].end; i++)
            *observations++ = (struct observation){.value = scratch[i], .job = runs[run].job};
    arena_free(&arena);
}

size_t observations_pool(struct observation *observations, size_t count, double *scratch) {
    size_t left = 0;
    if (!is_in_order(observations, count)) sort_by_job(observations, count, scratch);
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
