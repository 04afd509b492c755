/* gaussian_process.h: chooses the combinations that promise the most, from the costs of those tried.
 * docs/search.md explains the method. */
#ifndef QSWEEP_POINTS_GAUSSIAN_PROCESS_H
#define QSWEEP_POINTS_GAUSSIAN_PROCESS_H

#include "runner/points/space.h"

struct observation {
    uint64_t number;
    double cost; /* lower is better; INFINITY for a combination that failed */
};

/* Lowest cost first, and equal ones by their number. */
void observations_sort(struct observation *observations, size_t count);
/* How many candidates can be scored in a fraction of a second beside so many observations. */
size_t gaussian_process_room(size_t observation_count);
/* Up to `wanted` of the candidates, which differ from each other and from the observations. Those are sorted.
 */
struct numbers gaussian_process_choose(struct arena *arena, const struct space *space,
                                       const struct observation *observations, size_t observation_count,
                                       struct numbers candidates, size_t wanted);

#endif
