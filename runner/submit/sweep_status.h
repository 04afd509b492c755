/* sweep_status.h: where an invocation's points stand, and which of them are to be run. */
#ifndef QSWEEP_SUBMIT_SWEEP_STATUS_H
#define QSWEEP_SUBMIT_SWEEP_STATUS_H

#include "common/store/state.h"
#include "runner/points/draft.h"
#include "runner/submit/invocation.h"

struct sweep_status {
    struct store store; /* its id is NULL while there is none */
    struct queue queue;
    struct ledger ledger; /* entry N is row N of the campaign's points */
    size_t counts[STATE_COUNT];
    struct pack to_do;   /* new, or failed before this command began */
    size_t ruled_out;    /* failed, and so a result of the search */
    size_t unread;       /* failed only for want of a setting, so that running them again would not help */
    size_t spared;       /* failed only by a reading that this command is the first to use */
    const char *waiting; /* the reason of the first unknown point, else of the first queued one, else "" */
    /* Of the jobs that have the campaign's points or were submitted since this command began: */
    bool live_jobs;
    bool open_jobs; /* live, and without a last word */
};

/* Reads the plans, asks the queue once, and then reads the results. Where those lead the point source on, the
 * campaign has other points afterwards. */
int sweep_status_take(struct arena *arena, struct invocation *invocation, struct sweep_status *standing,
                      struct error *err);
/* Reads the files again and asks no scheduler. It is good for showing progress, and not for submitting. */
int sweep_status_glance(struct arena *arena, struct invocation *invocation, const struct queue *earlier,
                        struct sweep_status *standing, struct error *err);
/* True if each point is done, or has been ruled out by the search. */
bool sweep_is_settled(const struct invocation *invocation, const struct sweep_status *standing);
/* A request for the jobs of all points to do, with the state of each build and prepare step. A failure of one
 * counts only if `heed_failures`. */
int sweep_status_request(struct arena *arena, const struct invocation *invocation,
                         const struct sweep_status *standing, bool heed_failures,
                         struct draft_request *request, struct error *err);
/* The status, and the jobs that all its points to do would take, however full the queue is. */
int sweep_status_take_and_draft(struct arena *arena, struct invocation *invocation,
                                struct sweep_status *standing, struct draft *draft, struct error *err);

#endif
