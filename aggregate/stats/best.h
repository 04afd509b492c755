/* best.h: the best values of some columns for each combination of the others, and those tied with them. */
#ifndef QSWEEP_AGGREGATE_STATS_BEST_H
#define QSWEEP_AGGREGATE_STATS_BEST_H

#include "aggregate/stats/summary.h"

enum standing { STANDING_BEHIND, STANDING_BEST, STANDING_TIED };

/* One for each row. The summary keeps samples, and is grouped by `columns`. */
enum standing *best_find(struct arena *arena, struct dataset *data, const struct summary *summary,
                         struct strings columns, struct error *err);

#endif
