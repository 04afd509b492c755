/* baseline.h: the rows that --baseline names. */
#ifndef QSWEEP_AGGREGATE_STATS_BASELINE_H
#define QSWEEP_AGGREGATE_STATS_BASELINE_H

#include "aggregate/stats/summary.h"

/* One value for each of some columns. It has no column if none was given. */
struct baseline {
    struct strings columns, values;
};

/* Reads the values of --baseline: COLUMN=VALUE, or several with commas between them. A comma that no column's
 * name follows is part of the value. */
int baseline_parse(struct dataset *data, struct strings typed, struct baseline *baseline, struct error *err);
/* As it is typed. */
const char *baseline_name(struct arena *arena, const struct baseline *baseline);
/* For each group, whether it has the baseline's values. It is a mistake if none has. The summary is grouped
 * by the baseline's columns. */
const bool *baseline_groups(struct arena *arena, const struct dataset *data, const struct summary *summary,
                            const struct baseline *baseline, struct error *err);

#endif
