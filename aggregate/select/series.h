/* series.h: a series that is being read, with its points from all copies of its store. */
#ifndef QSWEEP_AGGREGATE_SELECT_SERIES_H
#define QSWEEP_AGGREGATE_SELECT_SERIES_H

#include "common/store/ledger.h"

/* A series as one copy of its store has it. */
struct series_copy {
    const struct store *store;
    const struct series *series;
};

struct point {
    const struct entry *entry;
    const struct ledger *ledger;
};

struct chosen_series {
    const struct store *store;
    const struct series_key *key;

    const struct reading *reading;
    const struct plan *first_plan; /* that was submitted, in any copy */
    struct series_copy *copies;    /* the one with the latest plan first */
    size_t copy_count;
    bool revision_asked_for, all_asked_for;
    /* Filled by series_load, in the order of the latest point list: */
    const struct ledger *ledger; /* of the first copy */
    struct point *done, *missing;
    size_t done_count, missing_count;
    size_t outdated_count;  /* done, but left out */
    size_t ruled_out_count; /* that a search tried in vain */
    size_t first_part;      /* the number that a dataset gives to done[0] */
};

/* `kept_files` and `unjudged` are as for ledger_read. */
int series_load(struct arena *arena, struct arena *kept_files, struct chosen_series *series, bool unjudged,
                struct error *err);
enum points_taken { POINTS_DONE, POINTS_WANTED_AND_DONE };
struct chosen_series series_of_ledger(struct arena *arena, const struct ledger *ledger,
                                      enum points_taken taken);
const struct plan *series_first_plan(const struct series *series);
/* Such as "halo/irene (v100, label nightly)". */
const char *series_name(struct arena *arena, const struct chosen_series *series);

#endif
