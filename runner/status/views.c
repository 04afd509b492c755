#include "runner/status/views.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/host/mirror.h"
#include "runner/scheduler/operations.h"
#include "runner/scheduler/scheduler.h"
#include "runner/status/submitters.h"

#include <inttypes.h>

struct known_queue {
    const struct host *host;
    const char *question;
    struct queue *queue;
};

static void report_trouble(struct views *views, struct error *err) {
    note("%s", err->message);
    error_clear(err);
    views->had_trouble = true;
}

static struct host *host_for(struct arena *arena, struct views *views, const char *ssh_host,
                             const char *ssh_jump) {
    for (size_t i = 0; i < views->host_count; i++)
        if (same(views->hosts[i]->ssh_host, ssh_host) && same(views->hosts[i]->ssh_jump, ssh_jump))
            return views->hosts[i];
    struct host *host = ARENA_NEW(arena, struct host, 1);
    *host = (struct host){.ssh_host = ssh_host, .ssh_jump = ssh_jump};
    return *ARENA_PUSH(arena, views->hosts, views->host_count) = host;
}

static void reach_remote(struct arena *arena, struct views *views, struct view *view,
                         const struct mirror_origin *origin, bool fetch_all) {
    const struct host *host = view->place.host;
    if (!origin->is_first_copy && !fetch_all) {
        view->absence =
            arena_printf(arena, "this is a copy, and only fetch connects it to %s", origin->ssh_host);
        return;
    }
    struct error err = {0};
    struct mirror_tally tally;
    /* A host that could not be reached is not tried again, so that a password is asked once. */
    if (host->is_unreachable ||
        place_locate(arena, &view->place, shell_word(arena, origin->path), &err) < 0 ||
        mirror_update(&view->place, fetch_all ? &tally : NULL, &err) < 0) {
        view->absence = arena_printf(arena, "%s could not be asked", origin->ssh_host);
        if (err.message) report_trouble(views, &err);
    } else if (fetch_all) {
        note("%s: %zu file%s, %" PRIu64 " bytes from %s", view->place.path, tally.files, plural(tally.files),
             tally.bytes, origin->ssh_host);
    }
}

static uint64_t plan_named_by(struct arena *arena, const char *operand, const char *store_path) {
    const char *named = path_resolve(arena, operand), *store = path_resolve(arena, store_path);
    struct text rest = text_of(named && store ? named : "");
    uint64_t number = 0;
    if (store && text_skip(&rest, store) && text_skip(&rest, "/"))
        text_to_count(text_cut(&rest, '/'), &number);
    return number;
}

static int add_view(struct arena *arena, struct views *views, const char *path, const char *operand,
                    bool fetch_all, struct error *err) {
    struct view view = {.place = {.path = path}, .only_plan = plan_named_by(arena, operand, path)};
    struct mirror_origin origin;
    int is_mirror = mirror_origin(arena, path, &origin, err);
    if (is_mirror < 0) return -1;
    view.place.host =
        is_mirror ? host_for(arena, views, origin.ssh_host, origin.ssh_jump) : host_for(arena, views, "", "");
    if (is_mirror) reach_remote(arena, views, &view, &origin, fetch_all);
    if (!is_mirror && place_locate(arena, &view.place, NULL, err) < 0) return -1;
    if (store_open(arena, path, &view.store, err) < 0) return -1;
    view.name = path_join(arena, view.store.sweep, view.store.site);
    *ARENA_PUSH(arena, views->items, views->count) = view;
    return 0;
}

int views_open(struct arena *arena, struct strings operands, bool fetch_all, struct views *views,
               struct error *err) {
    struct strings seen = {0};
    *views = (struct views){0};
    for (size_t i = 0; i < operands.count; i++) {
        struct strings paths = {0};
        if (store_find(arena, operands.items[i], &paths, err) < 0) return -1;
        if (!paths.count) return error_set(err, "there is no run store in %s", operands.items[i]);
        for (size_t j = 0; j < paths.count; j++) {
            const char *identity = path_resolve(arena, paths.items[j]);
            if (identity && strings_find(seen, identity) >= 0) continue;
            if (identity) strings_add(arena, &seen, identity);
            if (add_view(arena, views, paths.items[j], operands.items[i], fetch_all, err) < 0)
                report_trouble(views, err);
        }
    }
    return 0;
}

void views_close(struct views *views) {
    for (size_t i = 0; i < views->host_count; i++) host_close(views->hosts[i]);
}

/* A move within a file system keeps the inode, and a copy does not. */
static const char *absence_of(struct arena *arena, const struct view *view, const struct plan *plan) {
    const struct store_place *place = &view->place;
    const struct scheduler *scheduler = scheduler_find(plan->scheduler);
    if (view->absence) return view->absence;
    if (!scheduler) return arena_printf(arena, "this qsweep does not know the scheduler %s", plan->scheduler);
    bool same_host = same(plan->home_host, place->home_host);
    if (!same(plan->home_inode, place->home_inode) && !(same_host && same(plan->home_path, place->home_path)))
        return arena_printf(arena, "this is a copy of %s:%s, so no scheduler is asked", plan->home_host,
                            plan->home_path);
    return scheduler->queued || same_host
               ? NULL
               : arena_printf(arena, "its jobs run on %s; ask there", plan->home_host);
}

static struct queue *shared_queue(struct arena *arena, struct views *views, const struct view *view,
                                  const struct plan *plan, struct error *err) {
    const struct scheduler *scheduler = scheduler_find(plan->scheduler);
    const char *question = arena_printf(arena, "%s %s", scheduler->ask,
                                        scheduler->queued ? plan->clusters : view->place.home_path);
    for (size_t i = 0; i < views->queue_count; i++)
        if (views->queues[i].host == view->place.host && same(views->queues[i].question, question))
            return views->queues[i].queue;
    struct queue *queue = ARENA_NEW(arena, struct queue, 1);
    if (scheduler_ask(arena, &view->place, (struct queue_address){plan->scheduler, plan->clusters, ""}, queue,
                      err) < 0)
        return NULL;
    *ARENA_PUSH(arena, views->queues, views->queue_count) =
        (struct known_queue){view->place.host, question, queue};
    return queue;
}

const struct queue *views_queue(struct arena *arena, struct views *views, struct view *view,
                                const struct series *series) {
    struct queue *queue = ARENA_NEW(arena, struct queue, 1);
    if ((queue->silence = absence_of(arena, view, series->latest))) return queue;
    struct error err = {0};
    struct strings submitting = {0};
    const struct queue *shared = NULL;
    if (ask_submitters(arena, &view->place, &view->store, &submitting, &err) < 0 ||
        !(shared = shared_queue(arena, views, view, series->latest, &err)) ||
        mirror_update(&view->place, NULL, &err) < 0) {
        queue->silence = view->absence = arena_strdup(arena, err.message);
        report_trouble(views, &err);
        return queue;
    }
    *queue = *shared;
    queue->submitting = submitting;
    return queue;
}

static bool read_ledger(struct arena *arena, struct views *views, struct view *view,
                        const struct series *series, struct ledger *ledger) {
    const struct ledger_request request = {
        .store = &view->store, .series = series, .queue = views_queue(arena, views, view, series)};
    struct error err = {0};
    if (ledger_read(arena, &request, ledger, &err) == 0) return true;
    report_trouble(views, &err);
    return false;
}

static bool is_shown(const struct view *view, const struct series *series) {
    for (size_t i = 0; i < series->plan_count && view->only_plan; i++)
        if (series->plans[i]->number == view->only_plan) return true;
    return !view->only_plan && series->current;
}

struct view_ledger *views_current(struct arena *arena, struct views *views, size_t *count) {
    struct view_ledger *ledgers = NULL;
    *count = 0;
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        for (const struct series *series = view->store.series;
             series < view->store.series + view->store.series_count; series++) {
            struct ledger ledger;
            if (is_shown(view, series) && read_ledger(arena, views, view, series, &ledger))
                *ARENA_PUSH(arena, ledgers, *count) = (struct view_ledger){view, ledger};
        }
    }
    return ledgers;
}

struct strings live_job_ids(struct arena *arena, const struct queue *queue, const struct plan *plan,
                            size_t *count) {
    struct strings ids = {0};
    for (const struct script *script = plan->scripts; script < plan->scripts + plan->script_count; script++) {
        struct queue_listing listed = queue_find(arena, queue, plan, script);
        for (size_t i = 0; i < listed.count; i++) {
            const struct queue_entry *entry = listed.entries[i];
            if (entry->phase == PHASE_ENDED) continue;
            *count += entry->last_task - entry->first_task + 1;
            strings_add_once(arena, &ids, entry->id);
        }
    }
    return ids;
}

void note_replaced_jobs(struct arena *arena, const struct store *store, const struct series_key *key,
                        const struct queue *queue) {
    for (const struct plan *plan = store->plans; plan < store->plans + store->plan_count; plan++) {
        if (!series_key_competes(&plan->series, key) || series_key_equal(&plan->series, key)) continue;
        size_t count = 0;
        struct strings ids = live_job_ids(arena, queue, plan, &count);
        bool same_code = same(plan->series.revision, key->revision);
        if (count)
            note("%zu job%s of the older %s %s still live (%s); to stop that: qsweep cancel %s", count,
                 plural(count), same_code ? "setup" : "revision",
                 same_code ? plan->series.setup : plan->series.revision, strings_join(arena, ids, " "),
                 shell_word(arena, plan->path));
    }
}
