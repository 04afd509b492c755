#include "runner/submit/sweep_status.h"

#include "common/base/text_id.h"
#include "runner/host/mirror.h"
#include "runner/status/store_queue.h"

#include <time.h>

/* A point whose conditions were broken is run this often before it counts as failed. */
enum { TRIES_WHEN_DISTURBED = 3 };

static int open_store(struct arena *arena, struct invocation *invocation, struct sweep_status *standing,
                      struct error *err) {
    const char *path = invocation->place.path;
    *standing = (struct sweep_status){.store = {.path = path}, .waiting = ""};
    if (!invocation->offline && mirror_update(&invocation->place, NULL, err) < 0) return -1;
    if (!store_at(arena, path)) return 0;
    return store_reopen(arena, path, invocation->remembers ? &invocation->known_plans : NULL,
                        &standing->store, err);
}

static int read_ledger(struct arena *arena, struct invocation *invocation, bool has_queue,
                       struct sweep_status *standing, struct error *err) {
    const struct ledger_request request = {.store = &standing->store,
                                           .series = store_series(&standing->store, &invocation->key),
                                           .queue = has_queue ? &standing->queue : NULL,
                                           .points = &invocation->campaign.points,
                                           .reading = &invocation->campaign.sweep->reading,
                                           .point_source = invocation->source.kind->name,
                                           .cache = invocation->remembers ? &invocation->digests : NULL};
    return ledger_read(arena, &request, &standing->ledger, err);
}

static int advance_source(struct arena *arena, struct invocation *invocation, bool has_queue,
                          struct sweep_status *standing, struct error *err) {
    for (;;) {
        enum advance advance = point_source_advance(&invocation->source, &standing->ledger, err);
        if (advance != ADVANCE_OTHER_POINTS) return advance == ADVANCE_FAILED ? -1 : 0;
        invocation_rename(invocation);
        invocation->remembers = true;
        if (read_ledger(arena, invocation, has_queue, standing, err) < 0) return -1;
    }
}

static bool has_ended_for_good(const struct job *job) {
    const struct attempt *last = job_last_attempt(job);
    if (job_is_live(job) || plan_is_rendered_only(job->plan)) return false;
    if (!last) return job->script->outcome == OUTCOME_DEFERRED;
    return last->stop_code && !attempt_stopped_as(last, STOP_INTERRUPTED);
}

static void close_ended_plans(struct invocation *invocation, const struct ledger *ledger) {
    for (size_t first = 0, end = 0; first < ledger->job_count; first = end) {
        bool has_ended = true;
        for (; end < ledger->job_count && ledger->jobs[end].plan == ledger->jobs[first].plan; end++)
            has_ended &= has_ended_for_good(&ledger->jobs[end]);
        if (has_ended) known_plans_close(&invocation->known_plans, ledger->jobs[first].plan);
    }
}

static void count_job(struct sweep_status *standing, const struct job *job) {
    if (!job || !job_is_live(job)) return;
    const struct attempt *last = job_last_attempt(job);
    standing->live_jobs = true;
    standing->open_jobs |= !last || !last->stop_reason;
}

/* For a point that has failed. */
static bool gets_another_try(const struct invocation *invocation, const struct entry *entry,
                             struct sweep_status *standing) {
    standing->ruled_out += entry->ruled_out;
    standing->unread += entry->needs_setting;
    if (entry->ruled_out || entry->needs_setting) return false;
    if (entry->job->plan->number > invocation->last_earlier_plan)
        return entry->disturbed && entry->disturbances % TRIES_WHEN_DISTURBED != 0;
    bool is_spared = entry->unreadable && invocation->has_new_reading;
    standing->spared += is_spared;
    return !is_spared;
}

static void count_states(struct arena *arena, const struct invocation *invocation,
                         struct sweep_status *standing) {
    for (uint32_t row = 0; row < invocation->campaign.points.row_count; row++) {
        const struct entry *entry = &standing->ledger.entries[row];
        struct verdict verdict = state_of(NULL, &standing->ledger, entry);
        standing->counts[verdict.state]++;
        if (verdict.state == STATE_NEW ||
            (verdict.state == STATE_FAILED && gets_another_try(invocation, entry, standing)))
            *ARENA_PUSH(arena, standing->to_do.rows, standing->to_do.row_count) = row;
        if (verdict.state == STATE_QUEUED && !*standing->waiting) standing->waiting = verdict.reason;
        if (verdict.state == STATE_UNKNOWN && standing->counts[STATE_UNKNOWN] == 1)
            standing->waiting = state_of(arena, &standing->ledger, entry).reason;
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
    bool may_have_just_ended = invocation->has_asked || invocation->campaign.site->flags.forgets_ended_jobs;
    if (may_have_just_ended && vanished > invocation->vanished_jobs)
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
    if (advance_source(arena, invocation, asks, standing, err) < 0) return -1;
    if (!invocation->has_asked) {
        invocation->last_earlier_plan = store->last_number;
        invocation->has_new_reading = is_new_reading(arena, invocation, standing->ledger.series);
    }
    if (asks && !standing->queue.silence) {
        watch_for_vanished_jobs(invocation, standing);
        close_ended_plans(invocation, &standing->ledger);
        invocation->has_asked = true;
    }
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

bool sweep_is_settled(const struct invocation *invocation, const struct sweep_status *standing) {
    return standing->counts[STATE_DONE] + standing->ruled_out == invocation->campaign.points.row_count;
}

static void mark_step(struct steps *steps, const struct id_map *positions, struct text key,
                      struct step_status status) {
    uint32_t step = id_map_find(positions, text_id(key));
    if (step != NO_POSITION && steps->statuses[step].state != STEP_READY) steps->statuses[step] = status;
}

/* `folder` is "build" or "prepared". */
static int find_steps(struct arena *arena, const struct invocation *invocation,
                      const struct sweep_status *standing, const char *folder, bool heed_failures,
                      struct steps *steps, struct error *err) {
    steps->statuses = ARENA_NEW(arena, struct step_status, steps->keys.count);
    if (!steps->keys.count || !standing->to_do.row_count || !standing->store.id || invocation->offline)
        return 0;
    struct strings words = {0};
    struct id_map positions = {.arena = arena};
    strings_add_all(arena, &words, STRINGS(invocation->place.home_path, folder));
    strings_add_all(arena, &words, steps->keys);
    for (size_t i = 0; i < steps->keys.count; i++)
        id_map_add(&positions, text_id(text_of(steps->keys.items[i])));
    struct text lines;
    if (host_do(arena, invocation->place.host, "list_made", words, &lines, err) < 0) return -1;
    for (size_t i = 0; i < standing->ledger.job_count; i++) {
        const struct job *job = &standing->ledger.jobs[i];
        struct strings made = same(folder, "build") ? job->script->builds : job->script->prepares;
        for (size_t j = 0; j < made.count && job_is_live(job) && !job->script->withdrawn; j++)
            mark_step(steps, &positions, text_of(made.items[j]),
                      (struct step_status){STEP_UNDER_WAY, job->queued->id});
    }
    while (lines.length) {
        struct text reason = text_cut(&lines, '\n'), key = text_cut(&reason, ' ');
        if (!reason.length || heed_failures)
            mark_step(
                steps, &positions, key,
                (struct step_status){reason.length ? STEP_FAILED : STEP_READY, text_string(arena, reason)});
    }
    return 0;
}

int sweep_status_request(struct arena *arena, const struct invocation *invocation,
                         const struct sweep_status *standing, bool heed_failures,
                         struct draft_request *request, struct error *err) {
    *request = (struct draft_request){.campaign = &invocation->campaign,
                                      .to_do = standing->to_do,
                                      .builds.keys = invocation->build_keys,
                                      .preparations.keys = invocation->prepare_keys,
                                      .most_jobs = SIZE_MAX,
                                      .max_array = invocation->max_array};
    if (find_steps(arena, invocation, standing, "build", heed_failures, &request->builds, err) < 0) return -1;
    return find_steps(arena, invocation, standing, "prepared", heed_failures, &request->preparations, err);
}

int sweep_status_take_and_draft(struct arena *arena, struct invocation *invocation,
                                struct sweep_status *standing, struct draft *draft, struct error *err) {
    struct draft_request request;
    if (sweep_status_take(arena, invocation, standing, err) < 0 ||
        sweep_status_request(arena, invocation, standing, false, &request, err) < 0)
        return -1;
    size_t unknown = standing->counts[STATE_UNKNOWN];
    size_t live = standing->counts[STATE_QUEUED] + standing->counts[STATE_RUNNING];
    if (live) note("left out: %zu point%s in the queue", live, plural(live));
    if (unknown) note("left out: %zu point%s unknown: %s", unknown, plural(unknown), standing->waiting);
    *draft = draft_jobs(arena, &request);
    return 0;
}
