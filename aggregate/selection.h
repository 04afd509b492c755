/* selection.h: which series of the stores are read, with the copies of one store taken as one. */
#ifndef QSWEEP_AGGREGATE_SELECTION_H
#define QSWEEP_AGGREGATE_SELECTION_H

#include "aggregate/filter.h"
#include "aggregate/inputs.h"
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
    struct series_copy *copies; /* the one with the latest plan first */
    size_t copy_count;
    bool revision_asked_for;
    /* Filled by series_load, in the order of the latest point list: */
    struct point *done, *missing;
    size_t done_count, missing_count;
};

struct selection {
    struct chosen_series *series; /* in natural order of sweep, site, partition, toolchain and label */
    size_t count;
    struct strings remarks, problems;
};

/* Fails if a selector matches nothing, or if revisions would be mixed unasked. */
int selection_make(struct arena *arena, const struct inputs *inputs, const struct filter *filter,
                   struct selection *selection, struct error *err);
/* `unjudged` is as for ledger_read. */
int series_load(struct arena *arena, struct chosen_series *series, bool unjudged, struct error *err);
/* The points of a ledger that are wanted and done. */
struct chosen_series series_of_ledger(struct arena *arena, const struct ledger *ledger);
/* Such as "halo/irene (v100, label nightly)". */
const char *series_name(struct arena *arena, const struct chosen_series *series);

#endif
