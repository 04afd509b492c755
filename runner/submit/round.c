#include "runner/submit/round.h"

#include "common/base/files.h"
#include "common/base/text_id.h"
#include "runner/host/mirror.h"
#include "runner/scheduler/operations.h"
#include "runner/submit/handover.h"
#include "runner/submit/publish.h"
#include "runner/submit/withdraw.h"

#include <inttypes.h>

/* What a step returns, beside -1, when the store has changed and must be surveyed again. */
enum { AGAIN = 1, MOST_TRIES = 200 };

static const struct job *job_of(const struct sweep_status *standing, size_t position) {
    return standing->ledger.entries[standing->to_do.rows[position]].job;
}

static void add_failure_marks(struct arena *arena, struct invocation *invocation, const char *folder,
                              struct strings keys, struct strings *paths) {
    for (size_t i = 0; i < keys.count; i++)
        if (id_is_new(&invocation->tidied, text_id(text_of(keys.items[i]))))
            strings_add(
                arena, paths,
                arena_printf(arena, "%s/%s/%s.failed", invocation->place.home_path, folder, keys.items[i]));
}

/* A job that was killed leaves its points' folders, and a failed build or prepare step gets one more try. */
static int tidy_earlier_failures(struct arena *arena, struct invocation *invocation,
                                 const struct sweep_status *standing, struct error *err) {
    struct strings paths = {0};
    add_failure_marks(arena, invocation, "build", invocation->build_keys, &paths);
    add_failure_marks(arena, invocation, "prepared", invocation->prepare_keys, &paths);
    const struct job *previous = NULL;
    for (size_t i = 0; i < standing->to_do.row_count && !invocation->has_tidied_folders; i++) {
        const struct job *job = job_of(standing, i);
        if (!job || job == previous || job_is_live(job)) continue;
        previous = job;
        for (const struct attempt *try = job->attempts; try < job->attempts + job->attempt_count; try++)
            if (!try->stop_reason && !try->writer)
                strings_add(arena, &paths,
                            arena_printf(arena, "%s/%s.%zu.%" PRIu64 ".tmp",
                                         plan_home(arena, invocation, job->plan), job->script->name,
                                         job->task, try->number));
    }
    invocation->has_tidied_folders = true;
    struct answer ignored; /* another user's leftovers may stay */
    if (!paths.count || !standing->store.id) return 0;
    return host_run(arena, invocation->place.host, "remove_all", paths, &ignored, err);
}

static const struct step_status *failed_step(const struct draft_request *request, uint32_t row) {
    const struct combination *combination = campaign_combination(request->campaign, row);
    if (request->builds.keys.count && request->builds.statuses[combination->build].state == STEP_FAILED)
        return &request->builds.statuses[combination->build];
    if (request->preparations.keys.count &&
        request->preparations.statuses[combination->preparation].state == STEP_FAILED)
        return &request->preparations.statuses[combination->preparation];
    return NULL;
}

/* Points whose build or prepare step has just failed are recorded as refused, which spares the queue their
 * jobs. */
static int refuse_unprepared(struct arena *arena, struct invocation *invocation, struct round *round,
                             const struct draft_request *request, struct error *err) {
    const struct sweep_status *standing = &round->standing;
    const struct step_status *failed = NULL;
    struct pack rows = {0};
    for (size_t i = 0; i < standing->to_do.row_count; i++) {
        const struct step_status *step = failed_step(request, standing->to_do.rows[i]);
        if (!step || (failed && failed != step)) continue;
        failed = step;
        *ARENA_PUSH(arena, rows.rows, rows.row_count) = standing->to_do.rows[i];
    }
    if (!failed) return 0;
    struct script script = {.name = UNPREPARED_SCRIPT, .packs = &rows, .pack_count = 1};
    const struct draft nothing = {0};
    struct plan plan = plan_of_draft(arena, invocation, standing, &nothing);
    plan.scripts = &script;
    plan.script_count = 1;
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
        scheduler_run_outside_job(arena, invocation->place.host,
                                  STRINGS("build_here", plan_home(arena, invocation, &plan)), &answer,
                                  err) < 0)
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
    return room < invocation->most_jobs_at_once ? room : invocation->most_jobs_at_once;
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
        *(setback.array_too_large ? &invocation->max_array : &invocation->most_jobs_at_once) =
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
    struct strings marks = invocation->setup.watched.marks;
    if (!marks.count || !*invocation->shell_process) return 0;
    if (setup_watched_files(arena, &invocation->campaign, &invocation->place, &now, err) < 0) {
        err->mistake = false;
        return -1;
    }
    if (same(strings_join(arena, now.marks, "\n"), strings_join(arena, marks, "\n"))) return 0;
    return error_set(err, "a file in external or scripts has changed, which makes a new setup; give the "
                          "command again to run that");
}

/* A purge may have taken the store's copy. A store that cannot be written still has its results. */
static void restore_sources(struct arena *arena, struct invocation *invocation) {
    struct error ignored = {0};
    if (!invocation->has_published_sources) publish_sources(arena, invocation, &ignored);
    error_clear(&ignored);
}

static int submit_draft(struct arena *arena, struct invocation *invocation, struct round *round,
                        const struct draft *draft, struct error *err) {
    struct sweep_status *standing = &round->standing;
    struct plan plan = plan_of_draft(arena, invocation, standing, draft);
    if (!draft->script_count && !changes_request(arena, standing, &plan)) {
        restore_sources(arena, invocation);
        return 0;
    }
    int taken = check_watched_files(arena, invocation, err) < 0
                    ? -1
                    : publish_plan(arena, invocation, &plan, draft, err);
    if (taken != 0) return taken;
    struct handover handover;
    if (hand_over(arena, invocation, &plan, draft, &standing->queue, &handover, err) < 0) return -1;
    round->jobs += handover.jobs;
    round->points += handover.points;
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
    if (standing->queue.silence && !sweep_is_settled(invocation, standing)) return 0;
    if (round->left && tidy_earlier_failures(arena, invocation, standing, err) < 0) return -1;
    cancel_withdrawn(arena, invocation, &standing->ledger);
    int step = withdraw_scripts(arena, invocation, standing, err);
    if (step != 0) return step;
    struct draft_request request;
    if (sweep_status_request(arena, invocation, standing, true, &request, err) < 0) return -1;
    if ((step = refuse_unprepared(arena, invocation, round, &request, err)) != 0) return step;
    request.most_jobs = room_in_queue(invocation, standing);
    struct draft draft = draft_jobs(arena, &request);
    if (draft.building == BUILD_ON_LOGIN) return build_on_login(arena, invocation, standing, draft, err);
    return submit_draft(arena, invocation, round, &draft, err);
}

int submit_round(struct arena *arena, struct invocation *invocation, struct round *round, struct error *err) {
    *round = (struct round){0};
    invocation->most_jobs_at_once = SIZE_MAX;
    for (size_t try = 0; try < MOST_TRIES + invocation->build_keys.count + invocation->prepare_keys.count;
         try++) {
        arena_free(arena);
        int step = try_round(arena, invocation, round, err);
        if (step != AGAIN) return step;
    }
    return error_set(err, "%s keeps changing under this command", invocation->place.path);
}
