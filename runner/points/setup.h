/* setup.h: the hashes that depend on the machine which runs a campaign. */
#ifndef QSWEEP_POINTS_SETUP_H
#define QSWEEP_POINTS_SETUP_H

#include "runner/host/place.h"
#include "runner/points/campaign.h"

/* For each of `scripts` and `external`: what the host says of it, and the line of a job that checks that. */
struct watched {
    struct strings marks, checks;
};

/* A missing external file is a mistake. */
int setup_watched_files(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
                        struct watched *watched, struct error *err);
struct series_key setup_series_key(struct arena *arena, const struct campaign *campaign,
                                   const char *home_host, struct watched watched);
/* The name of each build's folder. */
struct strings setup_build_keys(struct arena *arena, const struct campaign *campaign,
                                const struct series_key *key, const char *store_path);

#endif
