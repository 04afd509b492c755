/* queue.h: one answer of a scheduler about the user's jobs. The runner asks; this only holds it. */
#ifndef QSWEEP_QUEUE_H
#define QSWEEP_QUEUE_H

#include "common/store/plan.h"

enum queue_phase { PHASE_PENDING, PHASE_RUNNING, PHASE_ENDED };

struct queue_entry {
    const char *name;
    size_t first_task, last_task; /* both 0 outside an array */
    const char *id;               /* of the job, or of its whole array */
    enum queue_phase phase;
    const char *state, *reason; /* in the scheduler's words */
    bool started;               /* it was given nodes */
    int64_t ended_s_ago;
};

struct queue {
    const char *silence;         /* why there is no answer; NULL if there is one */
    struct queue_entry *entries; /* sorted by queue_sort */
    size_t entry_count;
    size_t live_count;         /* of all the user's jobs, each array task counting as one */
    struct strings submitting; /* the names of plans whose submitter is still at work */
    bool is_stale;             /* files have been written since, so a pending job may have started */
    int64_t now;               /* just before the question */
    int64_t watched_s;         /* since this command saw a job vanish from the queue; -1 if it has not */
};

void queue_sort(struct queue *queue);
/* The entries with this job name, which are adjacent. */
const struct queue_entry *queue_find(const struct queue *queue, const char *name, size_t *count);

#endif
