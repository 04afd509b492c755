/* setup.h: the hashes that depend on the machine which runs a campaign. */
#ifndef QSWEEP_SETUP_H
#define QSWEEP_SETUP_H

#include "runner/host/place.h"
#include "runner/plan/campaign.h"

/* Asks the place's host about `scripts` and `external`, unless `offline`. A missing external file is a
 * mistake. */
int setup_series_key(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
                     bool offline, struct series_key *key, struct error *err);
/* The name of each build's folder. */
struct strings setup_build_keys(struct arena *arena, const struct campaign *campaign,
                                const struct series_key *key, const char *store_path);

#endif
