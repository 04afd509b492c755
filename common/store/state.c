#include "common/store/state.h"

#include <stdlib.h>

const char *const state_names[STATE_COUNT] = {"done", "running", "queued", "failed", "unknown", "new"};

bool job_is_live(const struct job *job) {
    return job->queued && job->queued->phase != PHASE_ENDED && !job->queued->is_stuck;
}

bool state_matters(const struct entry *entry) {
    return entry->wanted || entry->job;
}

static struct verdict verdict(enum state state, const char *reason) {
    return (struct verdict){state, reason};
}

static bool files_may_lag(const struct queue *queue, const struct job *job) {
    int64_t lag_s = strtol(job->plan->file_lag_s, NULL, 10);
    if (lag_s == 0) return false;
    if (job->queued) return job->queued->started && job->queued->ended_s_ago < lag_s;
    /* A job that the queue does not list is old, unless it was seen lately. */
    const struct attempt *last = job_last_attempt(job);
    return queue->now - plan_created_s(job->plan) < lag_s || (last && queue->now - last->modified < lag_s) ||
           (queue->watched_s >= 0 && queue->watched_s < lag_s);
}

static struct verdict ended_without(struct arena *arena, const struct entry *entry) {
    if (!arena) return verdict(STATE_FAILED, "");
    const struct attempt *last = job_last_attempt(entry->job);
    const char *how = entry->job->queued ? arena_printf(arena, " (%s)", entry->job->queued->state) : "";
    const char *when = "before this point";
    if (!last)
        when = "without starting on its points";
    else if (entry->interrupted || (last->in_point && last->last_row == entry->job_row))
        when = "during this point";
    const char *what = attempt_stopped_as(last, STOP_INTERRUPTED) ? "was stopped" : "ended";
    return verdict(STATE_FAILED, arena_printf(arena, "the job %s%s %s", what, how, when));
}

/* For a job that is not live, as far as the queue tells, and has not said that it will not come back. */
static struct verdict state_off_queue(struct arena *arena, const struct queue *queue,
                                      const struct entry *entry) {
    const struct job *job = entry->job;
    const struct attempt *last = job_last_attempt(job);
    if (!last && !job->queued && job->script->outcome == OUTCOME_REFUSED)
        return verdict(STATE_FAILED, job->script->reply);
    if (!queue) return verdict(STATE_UNKNOWN, "the scheduler was not asked");
    const char *silence = queue_for(queue, job->plan)->silence;
    if (silence) return verdict(STATE_UNKNOWN, silence);
    if (!job->queued && job->script->outcome != OUTCOME_ACCEPTED) {
        if (job->script->outcome == OUTCOME_NONE && strings_find(queue->submitting, job->plan->name) >= 0)
            return verdict(STATE_QUEUED, "being submitted");
        if (!last) return verdict(STATE_NEW, "");
        /* With no id on record before the queue was asked, it may have been submitted since. */
        if (!last->stop_reason && last->modified >= queue->now - 1)
            return verdict(STATE_UNKNOWN, "its job has just turned up");
    }
    if (!(last && last->stop_reason) && files_may_lag(queue, job))
        return verdict(STATE_UNKNOWN, "its job has just gone, and files may lag");
    return ended_without(arena, entry);
}

static struct verdict state_in_a_copy(struct arena *arena, const struct plan *plan) {
    if (!arena) return verdict(STATE_UNKNOWN, "");
    return verdict(STATE_UNKNOWN,
                   arena_printf(arena,
                                "this store is a copy, and the live job writes only to %s. When that "
                                "job has ended, copy the store again, or run the points here",
                                plan->home_path));
}

struct verdict state_of(struct arena *arena, const struct ledger *ledger, const struct entry *entry) {
    if (entry->done) return verdict(STATE_DONE, "");
    const struct job *job = entry->job;
    if (!job) return verdict(STATE_NEW, "");
    /* A job that starts again repeats only the point that was interrupted. */
    if (entry->attempt && !entry->interrupted) return verdict(STATE_FAILED, entry->failure);
    const struct attempt *last = job_last_attempt(job);
    if (job->queued && job->queued->is_stuck) return verdict(STATE_FAILED, job->queued->reason);
    if (job_is_live(job) && strings_find(ledger->queue->of_original, job->plan->name) >= 0)
        return state_in_a_copy(arena, job->plan);
    if (job->queued && job->queued->phase == PHASE_PENDING && !(last && ledger->queue->is_stale))
        return verdict(STATE_QUEUED, job->queued->reason);
    if (last && last->stop_reason && !attempt_stopped_as(last, STOP_INTERRUPTED)) {
        if (attempt_stopped_as(last, STOP_WITHDRAWN)) return verdict(STATE_NEW, "");
        return *last->stop_reason ? verdict(STATE_FAILED, last->stop_reason) : ended_without(arena, entry);
    }
    return job_is_live(job) ? verdict(STATE_RUNNING, "") : state_off_queue(arena, ledger->queue, entry);
}
