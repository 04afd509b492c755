/* ask.h: querying a scheduler's queue, and cancelling. */
#ifndef QSWEEP_ASK_H
#define QSWEEP_ASK_H

#include "common/store/queue.h"
#include "common/store/store.h"
#include "runner/host/place.h"
#include "runner/scheduler/scheduler.h"

/* A scheduler that does not answer is no error: the queue then says so in `silence`. */
int ask_queue(struct arena *arena, const struct store_place *place, const struct scheduler *scheduler,
              const char *clusters, struct queue *queue, struct error *err);
/* Adds the plans that are still being submitted. Call it before ask_queue, whose answer then has every job
 * of a submitter that is gone. */
int ask_submitters(struct arena *arena, const struct store_place *place, const struct store *store,
                   struct strings *submitting, struct error *err);
/* Does nothing for no ids. */
int ask_to_cancel(struct arena *arena, const struct store_place *place, const struct scheduler *scheduler,
                  const char *clusters, struct strings ids, struct error *err);

#endif
