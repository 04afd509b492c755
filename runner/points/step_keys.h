/* step_keys.h: names the folders of a campaign's builds and prepare steps by all that they depend on. */
#ifndef QSWEEP_POINTS_STEP_KEYS_H
#define QSWEEP_POINTS_STEP_KEYS_H

#include "runner/points/campaign.h"

struct strings build_keys_of(struct arena *arena, const struct campaign *campaign,
                             const struct series_key *key, const char *store_path);
struct strings prepare_keys_of(struct arena *arena, const struct campaign *campaign,
                               const struct series_key *key, const char *store_path,
                               struct strings build_keys);

#endif
