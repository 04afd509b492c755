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
/* What a row is made from. It is much smaller than the row, whose memory the threads then touch first. */
struct row_source {
    const struct values *values;
    uint32_t group, metric, first_point; /* as in the row */
    enum direction direction;
};

/* Makes a row of each source. Also calls the request's visitor. */
void row_statistics_fill(struct arena *arena, const struct dataset *data,
                         const struct summary_request *request, const struct row_source *sources,
                         struct summary *summary);

#endif
