/* round.h: one round of submitting: standing, then queue what fits. */
#ifndef QSWEEP_SUBMIT_ROUND_H
#define QSWEEP_SUBMIT_ROUND_H

#include "runner/submit/sweep_status.h"

struct round {
    struct sweep_status standing; /* its queue includes the jobs of this round; its counts do not */
    size_t jobs, points;          /* submitted */
    size_t left;                  /* points that are still to be submitted */
    size_t failed;                /* points that were refused, or whose build had failed */
    const char *setback; /* the scheduler's words where it may yet take the points that are left, or NULL */
    bool over_limit;     /* that setback is a limit of the queue */
};

/* Submits nothing while the scheduler does not answer. `arena` is emptied first, and holds the round. */
int submit_round(struct arena *arena, struct invocation *invocation, struct round *round, struct error *err);

#endif
