/* merge.h: puts the threads' tallies together, and sorts the groups into the rows of a summary. */
#ifndef QSWEEP_AGGREGATE_STATS_MERGE_H
#define QSWEEP_AGGREGATE_STATS_MERGE_H

#include "aggregate/stats/summary.h"
#include "aggregate/stats/tally.h"

/* There are MOST_WORKERS tallies. Fills all of the summary but its rows' directions and statistics, and
 * releases their groups. Returns each row's values, which last as long as the tallies. */
const struct values **merge_tallies(struct arena *arena, struct dataset *data,
                                    const struct summary_request *request, struct tally *tallies,
                                    struct summary *summary);

#endif
