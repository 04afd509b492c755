/* baseline.h: the speedup and efficiency of each row against the like row with one value of a column. */
#ifndef QSWEEP_AGGREGATE_STATS_BASELINE_H
#define QSWEEP_AGGREGATE_STATS_BASELINE_H

#include "aggregate/stats/summary.h"

/* NaN where there is no baseline. The intervals are of 90%, and NaN also without samples or enough repeats.
 */
struct scaling {
    double speedup, speedup_low, speedup_high;
    double efficiency, efficiency_low, efficiency_high;
    double ideal; /* the speedup that has an efficiency of 1 */
    bool is_baseline;
    enum change verdict;
    const struct difference *difference; /* what the verdict rests on, or NULL */
};

/* One for each row. `baseline` is COLUMN=VALUE, and the summary is grouped by that column. */
struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct condition *baseline, struct error *err);

#endif
