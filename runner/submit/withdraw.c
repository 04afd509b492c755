#include "runner/submit/withdraw.h"

#include "common/base/text_id.h"
#include "runner/scheduler/operations.h"
#include "runner/submit/handover.h"

static void add_mark(struct arena *arena, const struct invocation *invocation, const struct job *job,
                     struct strings *marks) {
    strings_add_once(
        arena, marks,
        arena_printf(arena, "%s/%s.withdrawn", plan_home(arena, invocation, job->plan), job->script->name));
}

/* A script without an id may yet turn up as a job, and someone may free one that is stuck. */
static void mark_unsettled(struct arena *arena, const struct invocation *invocation,
                           const struct sweep_status *standing, struct strings *marks) {
    const struct script *previous = NULL;
    for (size_t i = 0; i < standing->to_do.row_count; i++) {
        const struct job *job = standing->ledger.entries[standing->to_do.rows[i]].job;
        if (!job || job->script == previous || job->attempt_count) continue;
        if (job->queued ? !job->queued->is_stuck : job->script->outcome == OUTCOME_ACCEPTED) continue;
        previous = job->script;
        add_mark(arena, invocation, job, marks);
    }
}

/* A rendered one may be submitted by hand at any time. */
static void mark_rendered(struct arena *arena, const struct invocation *invocation,
                          const struct ledger *ledger, struct strings *marks) {
    for (size_t first = 0, count; first < ledger->job_count; first += count) {
        const struct job *jobs = &ledger->jobs[first];
        bool overlaps = false, is_live = false;
        count = script_job_count(jobs->script);
        for (size_t i = 0; i < count; i++) {
            overlaps |= jobs[i].has_wanted_points;
            is_live |= job_is_live(&jobs[i]);
        }
        if (plan_is_rendered_only(jobs->plan) && !jobs->script->withdrawn && overlaps && !is_live)
            add_mark(arena, invocation, jobs, marks);
    }
}

int withdraw_scripts(struct arena *arena, const struct invocation *invocation,
                     const struct sweep_status *standing, struct error *err) {
    struct strings marks = {0};
    if (!standing->to_do.row_count || invocation->offline) return 0;
    mark_unsettled(arena, invocation, standing, &marks);
    mark_rendered(arena, invocation, &standing->ledger, &marks);
    if (!marks.count) return 0;
    return host_do(arena, invocation->place.host, "touch --", marks, NULL, err) < 0 ? -1 : 1;
}

void cancel_withdrawn(struct arena *arena, struct invocation *invocation, const struct ledger *ledger) {
    struct strings idle = {0}, at_work = {0}, ids = {0};
    for (const struct job *job = ledger->jobs; job < ledger->jobs + ledger->job_count; job++) {
        if (!job->queued || !place_is_home_of(&invocation->place, job->plan)) continue;
        bool is_stuck = job->queued->is_stuck;
        if (!(is_stuck || job_is_live(job)) || queue_for(ledger->queue, job->plan) != ledger->queue) continue;
        bool is_idle = is_stuck || (job->script->withdrawn && !job->attempt_count);
        if (is_stuck && strings_find(idle, job->queued->id) < 0 &&
            id_is_new(&invocation->tidied, text_id(text_of(job->queued->id))))
            note("job %s will never start: %s", job->queued->id, job->queued->reason);
        if (is_idle || job->script->withdrawn || job->script->pack_count > 1)
            strings_add_once(arena, is_idle ? &idle : &at_work, job->queued->id);
    }
    for (size_t i = 0; i < idle.count; i++)
        if (strings_find(at_work, idle.items[i]) < 0) strings_add(arena, &ids, idle.items[i]);
    struct error harmless = {0};
    scheduler_cancel(arena, invocation->place.host, site_address(invocation->campaign.site), ids, &harmless);
    error_clear(&harmless);
}
