/* submitters.h: tells a submission in progress from one that was killed. */
#ifndef QSWEEP_STATUS_SUBMITTERS_H
#define QSWEEP_STATUS_SUBMITTERS_H

#include "common/store/store.h"
#include "runner/host/place.h"

/* Adds the plans that are still being submitted. Call it before the queue is asked, whose answer then has
 * every job of a submitter that is gone. */
int ask_submitters(struct arena *arena, const struct store_place *place, const struct store *store,
                   struct strings *submitting, struct error *err);

#endif
