/* operations.h: what qsweep asks of a scheduler: who and where it is, to submit, to list its queue, and to
 * cancel. */
#ifndef QSWEEP_SCHEDULER_OPERATIONS_H
#define QSWEEP_SCHEDULER_OPERATIONS_H

#include "runner/config/site.h"
#include "runner/host/place.h"
#include "runner/scheduler/replies.h"
#include "runner/scheduler_shell/parts.h"

/* The name of the cluster that a job for `address` goes to from this host. It is "" for a scheduler
 * that has no such name or is not installed here, and an error for one that does not answer. */
int scheduler_cluster(struct arena *arena, struct host *host, struct queue_address address, const char **name,
                      struct error *err);
/* Hands over the script `file` in `folder`, to start once the jobs `after` have ended. */
int scheduler_submit(struct arena *arena, struct host *host, struct queue_address address, const char *folder,
                     const char *file, struct strings after, struct submit_reply *reply, struct error *err);
/* A scheduler that does not answer, or that hides this user's jobs, is no error: the queue then says so in
 * `silence`. */
int scheduler_ask(struct arena *arena, const struct store_place *place, struct queue_address address,
                  struct queue *queue, struct error *err);
/* Does nothing for no ids. A job that the scheduler would not cancel is an error. */
int scheduler_cancel(struct arena *arena, struct host *host, struct queue_address address, struct strings ids,
                     struct error *err);

/* Where the site's new jobs go. */
static inline struct queue_address site_address(const struct site *site) {
    return (struct queue_address){.scheduler = site->scheduler, .clusters = site->clusters, .user = ""};
}

#endif
