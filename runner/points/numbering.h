/* numbering.h: gives a campaign's combinations their repeats, identities and builds. */
#ifndef QSWEEP_POINTS_NUMBERING_H
#define QSWEEP_POINTS_NUMBERING_H

#include "common/base/hash.h"
#include "runner/points/campaign.h"

/* Fills in the points, combinations, builds and preparations from the campaign's expansion. A combination
 * that comes twice counts once. `repeats` has a count for each expanded one, or is NULL for the sweep's own.
 */
int number_points(struct arena *arena, struct campaign *campaign, const uint32_t *repeats, struct error *err);
/* Adds the four that tables show. */
void hash_resources(struct hash *hash, const struct resources *resources);

#endif
