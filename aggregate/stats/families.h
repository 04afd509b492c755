/* families.h: the groups that differ only in some columns, and so may be held against each other. */
#ifndef QSWEEP_AGGREGATE_STATS_FAMILIES_H
#define QSWEEP_AGGREGATE_STATS_FAMILIES_H

#include "aggregate/stats/summary.h"

struct family_request {
    struct strings varying; /* the columns in which the groups of a family differ */
    /* Some columns follow others: `tasks` follows `nodes`, and `gpu` follows `site`. With this, such a column
     * is left out too, if it would keep groups from their fellows and tells no two groups apart by itself. */
    bool with_followers;
    const bool *is_reference; /* optional, for each group: only these are to be met by the others */
};

struct families {
    uint32_t *of_group; /* numbered in the order of the columns that remain */
    bool *is_left_out;  /* for each column */
    struct strings followers;
};
struct families families_find(struct arena *arena, const struct summary *summary,
                              struct family_request request);

/* The rows of one family and one metric, in the summary's order. */
struct row_set {
    uint32_t *rows;
    size_t count;
};
struct row_sets {
    struct row_set *items;
    size_t count;
};
/* By family, and then by metric. */
struct row_sets families_rows(struct arena *arena, const struct summary *summary,
                              const struct families *families);
/* Takes out the rows that get no verdict. */
void row_set_keep_judged(const struct summary *summary, struct row_set *set);

#endif
