#include "runner/submit/sweep_status.h"

#include "runner/host/mirror.h"
#include "runner/status/store_queue.h"

#include <time.h>

static int open_store(struct arena *arena, const struct invocation *invocation, struct sweep_status *standing,
                      struct error *err) {
    *standing = (struct sweep_status){.store = {.path = invocation->place.path}, .waiting = ""};
    if (!invocation->offline && mirror_update(&invocation->place, NULL, err) < 0) return -1;
    return store_at(arena, invocation->place.path)
               ? store_open(arena, invocation->place.path, &standing->store, err)
               : 0;
}

static int read_ledger(struct arena *arena, const struct invocation *invocation, bool has_queue,
                       struct sweep_status *standing, struct error *err) {
    const struct point_list *points = &invocation->campaign.points;
    const struct ledger_request request = {.store = &standing->store,
                                           .series = store_series(&standing->store, &invocation->key),
                                           .queue = has_queue ? &standing->queue : NULL,
                                           .points = points,
                                           .reading = &invocation->campaign.sweep->reading};
    if (ledger_read(arena, &request, &standing->ledger, err) < 0) return -1;
    size_t last = points->row_count - 1;
    if (standing->ledger.entry_count > last && standing->ledger.entries[last].row == points->rows[last])
        return 0;
    return error_set(err,
                     "two points have the same hash; add any parameter with one value to tell them apart");
}

static void count_job(struct sweep_status *standing, const struct job *job) {
    if (!job || !job_is_live(job)) return;
    const struct attempt *last = job_last_attempt(job);
    standing->live_jobs = true;
    standing->open_jobs |= !last || !last->stop_reason;
}

static void count_states(struct arena *arena, const struct invocation *invocation,
                         struct sweep_status *standing) {
    for (uint32_t row = 0; row < invocation->campaign.points.row_count; row++) {
        const struct entry *entry = &standing->ledger.entries[row];
        struct verdict verdict = state_of(NULL, &standing->ledger, entry);
        standing->counts[verdict.state]++;
        bool is_spared = entry->unreadable && invocation->has_new_reading;
        standing->spared += is_spared && entry->job->plan->number <= invocation->last_earlier_plan;
        if (verdict.state == STATE_NEW ||
            (verdict.state == STATE_FAILED && entry->job->plan->number <= invocation->last_earlier_plan &&
             !is_spared))
            *ARENA_PUSH(arena, standing->to_do.rows, standing->to_do.row_count) = row;
        if (verdict.state == STATE_UNKNOWN ? standing->counts[STATE_UNKNOWN] == 1
                                           : verdict.state == STATE_QUEUED && !*standing->waiting)
            standing->waiting = verdict.reason;
        count_job(standing, entry->job);
    }
    for (const struct job *job = standing->ledger.jobs;
         job < standing->ledger.jobs + standing->ledger.job_count; job++)
        if (job->plan->number > invocation->last_earlier_plan) count_job(standing, job);
}

/* A scheduler may forget a job at once, so the time when one was first missed stands in for its end. */
static void watch_for_vanished_jobs(struct invocation *invocation, struct sweep_status *standing) {
    size_t vanished = 0;
    for (const struct job *job = standing->ledger.jobs;
         job < standing->ledger.jobs + standing->ledger.job_count; job++) {
        const struct attempt *last = job_last_attempt(job);
        vanished += !job->queued && (last ? !last->stop_reason : job->script->outcome == OUTCOME_ACCEPTED);
    }
    if (invocation->has_asked && vanished > invocation->vanished_jobs)
        invocation->vanished_at = standing->queue.now;
    invocation->vanished_jobs = vanished;
    if (invocation->vanished_at) standing->queue.watched_s = standing->queue.now - invocation->vanished_at;
}

/* Another results file does not count, since the old output lacks it. */
static bool is_new_reading(struct arena *arena, const struct invocation *invocation,
                           const struct series *series) {
    const struct reading *reading = &invocation->campaign.sweep->reading;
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

int sweep_status_take(struct arena *arena, struct invocation *invocation, struct sweep_status *standing,
                      struct error *err) {
    if (open_store(arena, invocation, standing, err) < 0) return -1;
    const struct store *store = &standing->store;
    bool asks = invocation->purpose == PURPOSE_SUBMIT || (!invocation->offline && has_jobs(store));
    const struct queue_address own = site_address(invocation->campaign.site);
    struct queue_answers answers = {0};
    struct asker asker = {.place = &invocation->place, .user = invocation->user, .answers = &answers};
    if (asks && (store_queue_ask(arena, &asker, store, &own, &standing->queue, err) < 0 ||
                 mirror_update(&invocation->place, NULL, err) < 0))
        return -1;
    if (read_ledger(arena, invocation, asks, standing, err) < 0) return -1;
    if (!invocation->has_asked)
        invocation->last_earlier_plan = store->plan_count ? store->plans[store->plan_count - 1].number : 0;
    if (!invocation->has_asked)
        invocation->has_new_reading = is_new_reading(arena, invocation, standing->ledger.series);
    if (asks && !standing->queue.silence)
        watch_for_vanished_jobs(invocation, standing), invocation->has_asked = true;
    count_states(arena, invocation, standing);
    return 0;
}

int sweep_status_glance(struct arena *arena, struct invocation *invocation, const struct queue *earlier,
                        struct sweep_status *standing, struct error *err) {
    if (open_store(arena, invocation, standing, err) < 0) return -1;
    standing->queue = *earlier;
    standing->queue.is_stale = true;
    if (read_ledger(arena, invocation, true, standing, err) < 0) return -1;
    count_states(arena, invocation, standing);
    return 0;
}

static void mark_build(const struct invocation *invocation, struct build_status *builds, const char *key,
                       struct build_status status) {
    long build = strings_find(invocation->build_keys, key);
    if (build >= 0 && builds[build].state != BUILD_READY) builds[build] = status;
}

struct build_status *sweep_status_builds(struct arena *arena, const struct invocation *invocation,
                                         const struct sweep_status *standing, bool heed_failures,
                                         struct error *err) {
    struct build_status *builds = ARENA_NEW(arena, struct build_status, invocation->build_keys.count);
    if (!invocation->build_keys.count || !standing->to_do.row_count || !standing->store.id ||
        invocation->offline)
        return builds;
    struct strings words = {0};
    strings_add(arena, &words, invocation->place.home_path);
    strings_add_all(arena, &words, invocation->build_keys);
    struct text lines;
    if (host_do(arena, invocation->place.host, "list_builds", words, &lines, err) < 0) return NULL;
    for (const struct job *job = standing->ledger.jobs;
         job < standing->ledger.jobs + standing->ledger.job_count; job++)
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

struct draft sweep_status_draft(struct arena *arena, const struct invocation *invocation,
                                const struct sweep_status *standing, const struct build_status *builds,
                                size_t most_jobs) {
    return draft_jobs(arena,
                      &(struct draft_request){&invocation->campaign, standing->to_do, invocation->build_keys,
                                              builds, most_jobs, invocation->max_array});
}

int sweep_status_take_and_draft(struct arena *arena, struct invocation *invocation,
                                struct sweep_status *standing, struct draft *draft, struct error *err) {
    const struct build_status *builds;
    if (sweep_status_take(arena, invocation, standing, err) < 0 ||
        !(builds = sweep_status_builds(arena, invocation, standing, false, err)))
        return -1;
    size_t unknown = standing->counts[STATE_UNKNOWN],
           live = standing->counts[STATE_QUEUED] + standing->counts[STATE_RUNNING];
    if (live) note("left out: %zu point%s in the queue", live, plural(live));
    if (unknown) note("left out: %zu point%s unknown: %s", unknown, plural(unknown), standing->waiting);
    *draft = sweep_status_draft(arena, invocation, standing, builds, SIZE_MAX);
    return 0;
}
