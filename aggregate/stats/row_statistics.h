/* row_statistics.h: works out the statistics and the sample of each row of a summary, on a few threads. */
#ifndef QSWEEP_AGGREGATE_STATS_ROW_STATISTICS_H
#define QSWEEP_AGGREGATE_STATS_ROW_STATISTICS_H

#include "aggregate/stats/summary.h"
#include "aggregate/stats/values.h"

/* True if the values of one job count as one, since a scheduler chose its node. A local run has no such jobs.
 * Nor has a run inside one allocation, whose queue is the store's own. */
bool plan_pools_jobs(const struct plan *plan);
bool dataset_pools_jobs(const struct dataset *data);

/* True if it matters which part a value is from, so that the lists of values need marks. */
bool row_statistics_need_marks(const struct dataset *data, const struct summary_request *request);
/* `row_values` has a list for each row. Also calls the request's visitor. */
void row_statistics_fill(struct arena *arena, const struct dataset *data,
                         const struct summary_request *request, const struct values *const *row_values,
                         struct summary *summary);

#endif
