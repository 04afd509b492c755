/* sample.h: what a comparison needs to know about one group's values of one metric. */
#ifndef QSWEEP_STATS_SAMPLE_H
#define QSWEEP_STATS_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Values of one job share its node, so they count as one. */
struct observation {
    double value;
    uint64_t job; /* 0 for a value that counts by itself */
};

/* Replaces the values of each job by their median, and returns how many are left, in order of job.
 * `scratch` has room for `count` values. */
size_t observations_pool(struct observation *observations, size_t count, double *scratch);

/* A mean that leaves out the lowest and the highest eighth. */
struct trimmed {
    size_t count, kept;
    double mean;
    double squares; /* of the distances, with each value that is left out moved to the nearest one kept */
};
size_t trimmed_kept(size_t count);
/* Sorts the values. */
struct trimmed trimmed_of(double *values, size_t count);

struct sample {
    double median, min, max;
    double smallest_gap; /* between two values that differ; infinite if none do */
    /* Of the logarithms, if `min` is above 0. Otherwise only their counts are set. */
    struct trimmed all, independent;
    const struct observation *jobs; /* each job's median, or NULL if a value has no job */
};

/* `pooled` is what observations_pool left, or NULL if each value counts by itself. The sample borrows it.
 * The values are sorted, and there is at least one. Overwrites them. */
struct sample sample_of(double *values, size_t count, const struct observation *pooled, size_t pooled_count);

#endif
