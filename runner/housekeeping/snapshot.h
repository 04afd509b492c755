/* snapshot.h: copies the sources that a plan ran out of its store, wherever that is. */
#ifndef QSWEEP_HOUSEKEEPING_SNAPSHOT_H
#define QSWEEP_HOUSEKEEPING_SNAPSHOT_H

#include "common/store/plan.h"
#include "runner/host/listing.h"

struct snapshot {
    struct listed_file *files; /* with the modes that they have in the store */
    size_t count;
};

/* `folder` exists and is empty. Only the revision can tell whether the store has lost some of the files. */
int snapshot_copy(struct arena *arena, const struct store_place *place, const struct plan *plan,
                  const char *folder, struct snapshot *snapshot, struct error *err);

#endif
