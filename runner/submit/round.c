#include "runner/submit/round.h"

#include "common/base/files.h"
#include "runner/host/mirror.h"
#include "runner/submit/handover.h"
#include "runner/submit/publish.h"
#include "runner/submit/withdraw.h"

#include <inttypes.h>

/* What a step returns, beside -1, when the store has changed and must be surveyed again. */
enum { AGAIN = 1, MOST_TRIES = 200 };

static const struct job *job_of(const struct sweep_status *standing, size_t position) {
    return standing->ledger.entries[standing->to_do.rows[position]].job;
}

/* A job that was killed leaves its points' folders, and a failed build gets one more try. */
static int tidy_earlier_failures(struct arena *arena, const struct invocation *invocation,
                                 const struct sweep_status *standing, struct error *err) {
    struct strings paths = {0};
    for (size_t i = 0; i < invocation->build_keys.count; i++)
        strings_add(arena, &paths,
                    arena_printf(arena, "%s/build/%s.failed", invocation->place.home_path,
                                 invocation->build_keys.items[i]));
    const struct job *previous = NULL;
    for (size_t i = 0; i < standing->to_do.row_count; i++) {
        const struct job *job = job_of(standing, i);
        if (!job || job == previous || job_is_live(job)) continue;
        previous = job;
        for (const struct attempt *try = job->attempts; try < job->attempts + job->attempt_count; try++)
            if (!try->stop_reason)
                strings_add(arena, &paths,
                            arena_printf(arena, "%s/%s.%zu.%" PRIu64 ".tmp",
                                         plan_home(arena, invocation, job->plan), job->script->name,
                                         job->task, try->number));
    }
    struct answer ignored;
    return paths.count && standing->store.id
               ? host_run(arena, invocation->place.host, "remove_all", paths, &ignored, err)
               : 0;
}

/* Points whose build has just failed are recorded as refused, which spares the queue their jobs. */
static int refuse_unbuildable(struct arena *arena, struct invocation *invocation, struct round *round,
                              const struct build_status *builds, struct error *err) {
    const struct sweep_status *standing = &round->standing;
    const struct build_status *failed = NULL;
    struct pack rows = {0};
    for (size_t i = 0; i < standing->to_do.row_count && invocation->build_keys.count; i++) {
        const struct build_status *build =
            &builds[campaign_combination(&invocation->campaign, standing->to_do.rows[i])->build];
        if (build->state != BUILD_FAILED || (failed && failed != build)) continue;
        failed = build;
        *ARENA_PUSH(arena, rows.rows, rows.row_count) = standing->to_do.rows[i];
    }
    if (!failed) return 0;
    struct script script = {.name = UNPREPARED_SCRIPT, .packs = &rows, .pack_count = 1};
    const struct draft nothing = {0};
    struct plan plan = plan_of_draft(arena, invocation, standing, &nothing);
    plan.scripts = &script, plan.script_count = 1;
    int taken = publish_plan(arena, invocation, &plan, &nothing, err);
    if (taken != 0) return taken;
    round->failed += rows.row_count;
    note("%zu point%s cannot run: %s", rows.row_count, plural(rows.row_count), failed->detail);
    const struct submit_reply reply = {.outcome = OUTCOME_REFUSED, .text = failed->detail};
    return record_outcome(arena, invocation, &plan, &script, reply, err) < 0 ? -1 : AGAIN;
}

static int build_on_login(struct arena *arena, struct invocation *invocation,
                          const struct sweep_status *standing, struct draft draft, struct error *err) {
    draft.script_count = 1;
    struct plan plan = plan_of_draft(arena, invocation, standing, &draft);
    int taken = publish_plan(arena, invocation, &plan, &draft, err);
    if (taken != 0) return taken;
    note("building on the login node; the log is %s/build.0.log", plan.path);
    const struct submit_reply reply = {.outcome = OUTCOME_ACCEPTED, .text = "login"};
    struct answer answer;
    if (record_outcome(arena, invocation, &plan, plan.scripts, reply, err) < 0 ||
        host_run(arena, invocation->place.host, "build_here", STRINGS(plan_home(arena, invocation, &plan)),
                 &answer, err) < 0)
        return -1;
    if (answer.status == 0) return AGAIN;
    return error_set(err, "the build on the login node stopped: %s",
                     reply_words(arena, answer.status, answer.output));
}

/* With nothing to submit, a plan is still due if it changes which results count, or how they are read. */
static bool changes_request(struct arena *arena, const struct sweep_status *standing,
                            const struct plan *plan) {
    const struct series *series = standing->ledger.series;
    if (!series || !series->submitted || !series->current) return true;
    struct plan in_force = *series->latest;
    in_force.reading = *series->reading;
    return !plan_same_request(arena, series->latest, plan) || !plan_same_request(arena, &in_force, plan);
}

static size_t room_in_queue(const struct invocation *invocation, const struct sweep_status *standing) {
    size_t limit = invocation->campaign.site->limits.max_jobs, live = standing->queue.live_count;
    size_t room = limit > live ? limit - live : 0;
    return room < invocation->most_at_once ? room : invocation->most_at_once;
}

/* A limit that the site file does not know is found by halving what was refused. */
static int learn_from(struct invocation *invocation, const struct handover *handover, struct round *round) {
    struct submit_reply setback = handover->setback;
    if (handover->refusal) {
        note("the scheduler refused a job: %s", handover->refusal);
        /* A refused build job with no room for points behind it would be offered for ever. */
        invocation->is_refused |= handover->refused_points == 0;
    }
    if (setback.outcome == OUTCOME_NONE) return 0;
    if (setback.outcome == OUTCOME_DEFERRED && handover->setback_jobs > 1) {
        *(setback.array_too_large ? &invocation->max_array : &invocation->most_at_once) =
            handover->setback_jobs / 2;
        return AGAIN;
    }
    round->setback = setback.text;
    round->over_limit = setback.outcome == OUTCOME_DEFERRED;
    return 0;
}

/* A job may take a change from before its own plan for its node's own copy. */
static int check_watched_files(struct arena *arena, struct invocation *invocation, struct error *err) {
    struct watched now;
    if (!invocation->watched.marks.count || !*invocation->shell_process) return 0;
    if (setup_watched_files(arena, &invocation->campaign, &invocation->place, &now, err) < 0)
        return err->mistake = false, -1;
    if (same(setup_series_key(arena, &invocation->campaign, invocation->place.home_host, now).setup,
             invocation->key.setup))
        return 0;
    return error_set(err, "a file in external or scripts has changed, which makes a new setup; give the "
                          "command again to run that");
}

static int submit_draft(struct arena *arena, struct invocation *invocation, struct round *round,
                        const struct draft *draft, struct error *err) {
    struct sweep_status *standing = &round->standing;
    struct plan plan = plan_of_draft(arena, invocation, standing, draft);
    if (!draft->script_count && !changes_request(arena, standing, &plan)) return 0;
    int taken = check_watched_files(arena, invocation, err) < 0
                    ? -1
                    : publish_plan(arena, invocation, &plan, draft, err);
    if (taken != 0) return taken;
    struct handover handover;
    if (hand_over(arena, invocation, &plan, draft, &standing->queue, &handover, err) < 0) return -1;
    round->jobs += handover.jobs, round->points += handover.points;
    round->failed += handover.refused_points;
    round->left -= handover.points + handover.refused_points;
    if (mirror_update(&invocation->place, NULL, err) < 0) return -1;
    return learn_from(invocation, &handover, round);
}

static int try_round(struct arena *arena, struct invocation *invocation, struct round *round,
                     struct error *err) {
    struct sweep_status *standing = &round->standing;
    if (sweep_status_take(arena, invocation, standing, err) < 0) return -1;
    round->left = standing->to_do.row_count;
    bool is_settled = standing->counts[STATE_DONE] == invocation->campaign.points.row_count;
    if (standing->queue.silence && !is_settled) return 0;
    if (round->left && !invocation->has_tidied && tidy_earlier_failures(arena, invocation, standing, err) < 0)
        return -1;
    invocation->has_tidied |= round->left > 0;

    cancel_withdrawn(arena, invocation, &standing->ledger);
    int step = withdraw_scripts(arena, invocation, standing, err);
    if (step != 0) return step;
    const struct build_status *builds = sweep_status_builds(arena, invocation, standing, true, err);
    if (!builds) return -1;
    if ((step = refuse_unbuildable(arena, invocation, round, builds, err)) != 0) return step;
    struct draft draft =
        sweep_status_draft(arena, invocation, standing, builds, room_in_queue(invocation, standing));
    if (draft.building == BUILD_ON_LOGIN) return build_on_login(arena, invocation, standing, draft, err);
    return submit_draft(arena, invocation, round, &draft, err);
}

int submit_round(struct arena *arena, struct invocation *invocation, struct round *round, struct error *err) {
    *round = (struct round){0};
    invocation->most_at_once = SIZE_MAX;
    for (size_t try = 0; try < MOST_TRIES + invocation->build_keys.count; try++) {
        arena_free(arena);
        int step = try_round(arena, invocation, round, err);
        if (step != AGAIN) return step;
    }
    return error_set(err, "%s keeps changing under this command", invocation->place.path);
}
