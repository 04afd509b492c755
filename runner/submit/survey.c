#include "runner/submit/survey.h"

#include "runner/host/mirror.h"
#include "runner/scheduler/ask.h"

#include <time.h>

static int open_store(struct arena *arena, const struct invocation *invocation, struct survey *survey,
                      struct error *err) {
    *survey = (struct survey){.store = {.path = invocation->place.path}, .waiting = ""};
    if (!invocation->offline && mirror_update(&invocation->place, NULL, err) < 0) return -1;
    return store_at(arena, invocation->place.path)
               ? store_open(arena, invocation->place.path, &survey->store, err)
               : 0;
}

static int read_ledger(struct arena *arena, const struct invocation *invocation, bool has_queue,
                       struct survey *survey, struct error *err) {
    const struct point_list *points = &invocation->campaign.points;
    const struct ledger_request request = {.store = &survey->store,
                                           .series = store_series(&survey->store, &invocation->key),
                                           .queue = has_queue ? &survey->queue : NULL,
                                           .points = points,
                                           .reading = &invocation->campaign.reading};
    if (ledger_read(arena, &request, &survey->ledger, err) < 0) return -1;
    size_t last = points->row_count - 1;
    if (survey->ledger.entry_count > last && survey->ledger.entries[last].row == points->rows[last]) return 0;
    return error_set(err,
                     "two points have the same hash; add any parameter with one value to tell them apart");
}

static void count_job(struct survey *survey, const struct job *job) {
    if (!job || !job_is_live(job)) return;
    const struct attempt *last = job_last_attempt(job);
    survey->live_jobs = true;
    survey->open_jobs |= !last || !last->stop_reason;
}

static void count_states(struct arena *arena, const struct invocation *invocation, struct survey *survey) {
    for (uint32_t row = 0; row < invocation->campaign.points.row_count; row++) {
        const struct entry *entry = &survey->ledger.entries[row];
        struct verdict verdict = state_of(NULL, &survey->ledger, entry);
        survey->counts[verdict.state]++;
        bool is_spared = entry->unreadable && invocation->has_new_reading;
        survey->spared += is_spared && entry->job->plan->number <= invocation->last_earlier_plan;
        if (verdict.state == STATE_NEW ||
            (verdict.state == STATE_FAILED && entry->job->plan->number <= invocation->last_earlier_plan &&
             !is_spared))
            *ARENA_PUSH(arena, survey->to_do.rows, survey->to_do.row_count) = row;
        if (verdict.state == STATE_UNKNOWN ? survey->counts[STATE_UNKNOWN] == 1
                                           : verdict.state == STATE_QUEUED && !*survey->waiting)
            survey->waiting = verdict.reason;
        count_job(survey, entry->job);
    }
    for (const struct job *job = survey->ledger.jobs; job < survey->ledger.jobs + survey->ledger.job_count;
         job++)
        if (job->plan->number > invocation->last_earlier_plan) count_job(survey, job);
}

/* A scheduler may forget a job at once, so the time when one was first missed stands in for its end. */
static void watch_for_vanished_jobs(struct invocation *invocation, struct survey *survey) {
    size_t vanished = 0;
    for (const struct job *job = survey->ledger.jobs; job < survey->ledger.jobs + survey->ledger.job_count;
         job++) {
        const struct attempt *last = job_last_attempt(job);
        vanished += !job->queued && (last ? !last->stop_reason : job->script->outcome == OUTCOME_ACCEPTED);
    }
    if (invocation->has_surveyed && vanished > invocation->vanished_jobs)
        invocation->vanished_at = survey->queue.now;
    invocation->vanished_jobs = vanished;
    if (invocation->vanished_at) survey->queue.watched_s = survey->queue.now - invocation->vanished_at;
}

/* Another results file does not count, since the old output lacks it. */
static bool is_new_reading(struct arena *arena, const struct invocation *invocation,
                           const struct series *series) {
    const struct reading *reading = &invocation->campaign.reading;
    if (!series) return false;
    struct plan reread = *series->latest;
    reread.reading = *reading;
    bool needs_file = *reading->results && !same(reading->results, "stdout") &&
                      !same(reading->results, series->latest->reading.results);
    return !needs_file && !plan_same_request(arena, series->latest, &reread);
}

static bool has_jobs(const struct store *store) {
    for (size_t i = 0; i < store->series_count; i++)
        if (store->series[i].submitted) return true;
    return false;
}

int survey_take(struct arena *arena, struct invocation *invocation, struct survey *survey,
                struct error *err) {
    if (open_store(arena, invocation, survey, err) < 0) return -1;
    const struct store *store = &survey->store;
    bool asks = invocation->purpose == PURPOSE_SUBMIT || (!invocation->offline && has_jobs(store));
    if (asks) {
        struct strings submitting = {0};
        if (ask_submitters(arena, &invocation->place, store, &submitting, err) < 0 ||
            ask_queue(arena, &invocation->place, invocation->campaign.scheduler,
                      datum_text(invocation->campaign.site, "clusters"), &survey->queue, err) < 0 ||
            mirror_update(&invocation->place, NULL, err) < 0)
            return -1;
        survey->queue.submitting = submitting;
    }
    if (read_ledger(arena, invocation, asks, survey, err) < 0) return -1;
    if (!invocation->has_surveyed)
        invocation->last_earlier_plan = store->plan_count ? store->plans[store->plan_count - 1].number : 0;
    if (!invocation->has_surveyed)
        invocation->has_new_reading = is_new_reading(arena, invocation, survey->ledger.series);
    if (asks && !survey->queue.silence)
        watch_for_vanished_jobs(invocation, survey), invocation->has_surveyed = true;
    count_states(arena, invocation, survey);
    return 0;
}

int survey_glance(struct arena *arena, struct invocation *invocation, const struct queue *earlier,
                  struct survey *survey, struct error *err) {
    if (open_store(arena, invocation, survey, err) < 0) return -1;
    survey->queue = *earlier;
    survey->queue.is_stale = true;
    if (read_ledger(arena, invocation, true, survey, err) < 0) return -1;
    count_states(arena, invocation, survey);
    return 0;
}

static void mark_build(const struct invocation *invocation, struct build_status *builds, const char *key,
                       struct build_status status) {
    long build = strings_find(invocation->build_keys, key);
    if (build >= 0 && builds[build].state != BUILD_READY) builds[build] = status;
}

struct build_status *survey_builds(struct arena *arena, const struct invocation *invocation,
                                   const struct survey *survey, bool heed_failures, struct error *err) {
    struct build_status *builds = ARENA_NEW(arena, struct build_status, invocation->build_keys.count);
    if (!invocation->build_keys.count || !survey->to_do.row_count || !survey->store.id || invocation->offline)
        return builds;
    struct strings words = {0};
    strings_add(arena, &words, invocation->place.home_path);
    strings_add_all(arena, &words, invocation->build_keys);
    struct text lines;
    if (host_do(arena, invocation->place.host, "list_builds", words, &lines, err) < 0) return NULL;
    for (const struct job *job = survey->ledger.jobs; job < survey->ledger.jobs + survey->ledger.job_count;
         job++)
        for (size_t i = 0; i < job->script->builds.count && job_is_live(job) && !job->script->withdrawn; i++)
            mark_build(invocation, builds, job->script->builds.items[i],
                       (struct build_status){BUILD_UNDER_WAY, job->queued->id});
    while (lines.length) {
        struct text reason = text_cut(&lines, '\n');
        const char *key = text_string(arena, text_cut(&reason, ' '));
        if (!reason.length || heed_failures)
            mark_build(invocation, builds, key,
                       (struct build_status){reason.length ? BUILD_FAILED : BUILD_READY,
                                             text_string(arena, reason)});
    }
    return builds;
}

struct draft survey_draft(struct arena *arena, const struct invocation *invocation,
                          const struct survey *survey, const struct build_status *builds, size_t most_jobs) {
    return draft_jobs(arena,
                      &(struct draft_request){&invocation->campaign, survey->to_do, invocation->build_keys,
                                              builds, most_jobs, invocation->max_array});
}

int survey_and_draft(struct arena *arena, struct invocation *invocation, struct survey *survey,
                     struct draft *draft, struct error *err) {
    const struct build_status *builds;
    if (survey_take(arena, invocation, survey, err) < 0 ||
        !(builds = survey_builds(arena, invocation, survey, false, err)))
        return -1;
    size_t unknown = survey->counts[STATE_UNKNOWN],
           live = survey->counts[STATE_QUEUED] + survey->counts[STATE_RUNNING];
    if (live) note("left out: %zu point%s in the queue", live, plural(live));
    if (unknown) note("left out: %zu point%s unknown: %s", unknown, plural(unknown), survey->waiting);
    *draft = survey_draft(arena, invocation, survey, builds, SIZE_MAX);
    return 0;
}
