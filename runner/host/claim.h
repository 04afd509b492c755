/* claim.h: which store on a remote host is this project's.
 *
 * The first project to use a sweep's name there gets DIR/SWEEP/SITE, the next DIR/SWEEP/SITE+2, and so on. A
 * file .NAME.project beside each store says whose it is. */
#ifndef QSWEEP_HOST_CLAIM_H
#define QSWEEP_HOST_CLAIM_H

#include "runner/host/place.h"

struct claimant {
    const char *dir; /* of the stores on the other machine; it starts with /, ~ or a variable */
    const char *sweep, *site;
    const char *project;  /* HOST:PATH, as plans record it */
    const char *revision; /* tells whose a store is where nothing else does */
};

/* Takes the place of place_locate for a command that submits to a remote site. It finds the project's store,
 * or reserves a path for it. */
int claim_remote_store(struct arena *arena, struct store_place *place, const struct claimant *claimant,
                       struct error *err);

#endif
