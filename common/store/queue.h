/* queue.h: one answer of a scheduler about the user's jobs. The runner asks; this only holds it. */
#ifndef QSWEEP_STORE_QUEUE_H
#define QSWEEP_STORE_QUEUE_H

#include "common/store/plan.h"

/* Whose jobs a question or a cancel is about, and where they are. */
struct queue_address {
    const char *scheduler;
    const char *clusters; /* that the jobs were sent to by name, or "" for the login node's own */
    const char *user;     /* "" for the one who asks */
};

enum queue_phase { PHASE_PENDING, PHASE_RUNNING, PHASE_ENDED };

struct queue_entry {
    const char *name;
    size_t first_task, last_task; /* both 0 outside an array */
    const char *id;               /* of the job, or of its whole array */
    enum queue_phase phase;
    const char *state, *reason; /* in the scheduler's words */
    bool is_stuck;              /* it is listed as pending, and will never start */
    bool started;               /* it was given nodes */
    int64_t ended_s_ago;
    int64_t submitted_s; /* since 1970; 0 if it is not told */
};

struct queue {
    const char *silence; /* why there is no answer; NULL if there is one */
    struct queue_entry *entries;
    size_t entry_count;
    size_t live_count;         /* of all the user's jobs, each array task counting as one */
    struct strings submitting; /* the names of plans whose submitter is still at work */
    struct strings
        of_original;   /* in a copy of a store, the names of the plans that were made in the original */
    bool is_stale;     /* files have been written since, so a pending job may have started */
    int64_t now;       /* just before the question */
    int64_t watched_s; /* since this command saw a job vanish from the queue; -1 if it has not */
    /* The answers about a store's plans that are another user's, or on another cluster or scheduler: */
    struct other_queue *others;
    size_t other_count;
};

struct other_queue {
    const struct plan *plan; /* it holds for each plan whose jobs are where this one's are */
    const struct queue *queue;
};

bool plans_share_queue(const struct plan *a, const struct plan *b);
/* The answer that holds for the plan's jobs: `queue` itself, or one of its others. */
const struct queue *queue_for(const struct queue *queue, const struct plan *plan);

struct queue_listing {
    const struct queue_entry **entries;
    size_t count;
};

/* The entries, in the plan's own queue, with the script's job name, and those with its id, since a user may
 * rename a job. */
struct queue_listing queue_find(struct arena *arena, const struct queue *queue, const struct plan *plan,
                                const struct script *script);

#endif
