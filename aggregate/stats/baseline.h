/* baseline.h: finds the groups that differ only in one column, for a pivot or for a baseline. */
#ifndef QSWEEP_AGGREGATE_STATS_BASELINE_H
#define QSWEEP_AGGREGATE_STATS_BASELINE_H

#include "aggregate/stats/summary.h"

/* Groups that differ only in the column that was asked for, and in those that change with it, are a family.
 */
struct families {
    uint32_t *of_group; /* numbered in the order of the columns that remain */
    size_t count;
    bool *is_left_out; /* for each column */
};

/* Some columns follow another: `tasks` follows `nodes`, and `gpu` follows `site`. Where one of the
 * `may_follow` roles (a bit each) would keep groups from their `reference` level, and tells no two groups
 * apart by itself, it is left out too. A negative `reference` means every level. */
struct families families_find(struct arena *arena, const struct summary *summary, size_t column,
                              long reference, unsigned may_follow);
/* Tags follow tags, as do the cores that a site gives; parameters and resources follow each other. */
unsigned roles_that_follow(enum role role);
/* The names of the columns that were left out with `column`, for a remark. */
struct strings families_followers(struct arena *arena, const struct summary *summary,
                                  const struct families *families, size_t column);

struct scaling {
    double speedup, efficiency; /* NaN where there is no baseline */
};
/* One for each row. `baseline` is COLUMN=VALUE, and the summary is grouped by that column. */
struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct condition *baseline, struct error *err);

#endif
