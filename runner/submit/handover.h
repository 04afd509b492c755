/* handover.h: gives a recorded plan's scripts to the scheduler, and records what it says. */
#ifndef QSWEEP_SUBMIT_HANDOVER_H
#define QSWEEP_SUBMIT_HANDOVER_H

#include "runner/scheduler/replies.h"
#include "runner/submit/sweep_status.h"

struct handover {
    size_t jobs, points; /* accepted */
    size_t refused_points;
    const char *refusal;         /* the first one for good, or NULL */
    struct submit_reply setback; /* the reply that ended the handover early; else OUTCOME_NONE */
    size_t setback_jobs;         /* how many jobs that script had */
};

/* Adds the accepted jobs to `queue`, as pending. */
int hand_over(struct arena *arena, const struct invocation *invocation, const struct plan *plan,
              const struct draft *draft, struct queue *queue, struct handover *handover, struct error *err);
int record_outcome(struct arena *arena, const struct invocation *invocation, const struct plan *plan,
                   const struct script *script, struct submit_reply reply, struct error *err);
/* The plan's folder on its host. */
const char *plan_home(struct arena *arena, const struct invocation *invocation, const struct plan *plan);

#endif
