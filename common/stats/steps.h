/* steps.h: the places at which a series of measurements moved to another level and stayed there. */
#ifndef QSWEEP_STATS_STEPS_H
#define QSWEEP_STATS_STEPS_H

#include "common/base/arena.h"

enum { SHORTEST_LEVEL = 3 };

struct step {
    size_t position;      /* of the first value after it */
    double before, after; /* the medians of the two levels */
};

struct steps {
    struct step *items;
    size_t count;
};

/* A step changes the median by more than the fraction `threshold`. Among `series_count` series that are
 * searched alike, noise seldom gives a step in any. */
struct steps steps_find(struct arena *arena, const double *values, size_t count, double threshold,
                        size_t series_count);

#endif
