/* scaling.h: the speedup and efficiency of each row against the like row of a baseline. */
#ifndef QSWEEP_AGGREGATE_STATS_SCALING_H
#define QSWEEP_AGGREGATE_STATS_SCALING_H

#include "aggregate/stats/baseline.h"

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

/* One for each row. The summary is grouped by the baseline's columns. */
struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct baseline *baseline, struct error *err);

#endif
