/* merge.h: puts the threads' tallies together, sorts the groups and works out their statistics. */
#ifndef QSWEEP_AGGREGATE_STATS_MERGE_H
#define QSWEEP_AGGREGATE_STATS_MERGE_H

#include "aggregate/stats/summary.h"
#include "aggregate/stats/tally.h"

/* There are MOST_WORKERS tallies. Fills all of the summary but its directions, and releases their groups. */
void merge_tallies(struct arena *arena, struct dataset *data, struct tally *tallies, struct summary *summary);

#endif
