/* merge.h: puts the threads' tallies together, and sorts the groups into the rows of a summary. */
#ifndef QSWEEP_AGGREGATE_STATS_MERGE_H
#define QSWEEP_AGGREGATE_STATS_MERGE_H

#include "aggregate/stats/row_statistics.h"
#include "aggregate/stats/summary.h"
#include "aggregate/stats/tally.h"

/* There are MOST_WORKERS tallies. Fills all of the summary but its rows, and releases their groups. Returns
 * each row's source with no direction. Those last as long as the tallies. */
struct row_source *merge_tallies(struct arena *arena, struct dataset *data,
                                 const struct summary_request *request, struct tally *tallies,
                                 struct summary *summary);

#endif
