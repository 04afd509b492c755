/* outdated.h: tells the points that were run before their sweep's `derive` was edited. */
#ifndef QSWEEP_AGGREGATE_OUTDATED_H
#define QSWEEP_AGGREGATE_OUTDATED_H

#include "aggregate/series.h"

/* Starts as {.ids = {arena}}. */
struct derivations {
    struct id_map ids; /* of the values that were given */
    uint64_t *derived; /* for each, a hash of what was first seen to be derived from them */
    const struct point_list *list;
    struct strings derived_names;
};

/* Takes a series' points, those of newer lists first. True if a newer one has the same given values and other
 * derived ones. */
bool point_is_outdated(struct derivations *derivations, struct point point);

#endif
