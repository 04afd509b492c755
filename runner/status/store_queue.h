/* store_queue.h: asks about a store's jobs, each where its plan says that they are and under its user's name.
 */
#ifndef QSWEEP_STATUS_STORE_QUEUE_H
#define QSWEEP_STATUS_STORE_QUEUE_H

#include "common/store/store.h"
#include "runner/scheduler/operations.h"

/* Holds the answers, so that stores which share a scheduler share one query. Starts zeroed. */
struct queue_answers {
    struct queue_answer *items;
    size_t count;
};

/* Who this command is on the store's host. */
struct asker {
    const struct store_place *place;
    const char *user; /* NULL until it is needed */
    struct queue_answers *answers;
};

int asker_find_user(struct arena *arena, struct asker *asker, struct error *err);
/* Call it after store_queue_ask. */
bool plan_is_another_users(const struct asker *asker, const struct plan *plan);
struct queue_address plan_address(const struct asker *asker, const struct plan *plan);

/* `own` is where this command submits, and gives the queue's own entries; it is NULL for one that does not.
 * Every plan whose jobs are elsewhere gets its answer among the queue's others. */
int store_queue_ask(struct arena *arena, struct asker *asker, const struct store *store,
                    const struct queue_address *own, struct queue *queue, struct error *err);

/* The ids of the plan's live jobs; `count` grows by their number, each array task counting as one. */
struct strings live_job_ids(struct arena *arena, const struct queue *queue, const struct plan *plan,
                            size_t *count);
/* Names the live jobs of the series that `key` has replaced. */
void note_replaced_jobs(struct arena *arena, const struct store *store, const struct series_key *key,
                        const struct queue *queue);

#endif
