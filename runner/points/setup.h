/* setup.h: all that decides a campaign's results on its machine, and the hashes that follow from it. */
#ifndef QSWEEP_POINTS_SETUP_H
#define QSWEEP_POINTS_SETUP_H

#include "common/store/store.h"
#include "runner/host/place.h"
#include "runner/points/campaign.h"

/* For each of `scripts` and `external`: what the host says of it, and the line of a job that checks that. */
struct watched {
    struct strings marks, checks;
};

struct setup {
    struct watched watched;
    const char *cluster;          /* "" if it cannot be told */
    struct strings names, values; /* its parts, as plans record them */
    const char *old_names[2];     /* that it can have in a store of format 1, which hashed fewer parts */
    const char *hash;             /* of all its parts */
    /* The inherited variables that a job sets again, and the patterns of those that it may clear: */
    struct strings exported_names, exported_values, clearable;
};

/* A missing external file is a mistake. */
int setup_watched_files(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
                        struct watched *watched, struct error *err);
/* Asks the host. With `offline`, it takes the host's parts from the store's last plan. */
int setup_find(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
               const struct store *store, bool offline, struct setup *setup, struct error *err);
/* The setup's name in this store: its hash, or the name that it had in format 1. */
const char *setup_name(const struct setup *setup, const struct store *store);
/* Says on stderr how the setup differs from that of the last submission like `key`. */
void setup_note_changes(struct arena *arena, const struct setup *setup, const struct store *store,
                        const struct series_key *key);

#endif
