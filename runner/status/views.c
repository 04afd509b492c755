#include "runner/status/views.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/host/mirror.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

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
    if (store && text_skip(&rest, store) && text_skip(&rest, "/")) text_cut_count(&rest, '/', &number);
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
    store_note_losses(&view.store);
    view.name = path_join(arena, view.store.sweep, view.store.site);
    *ARENA_PUSH(arena, views->items, views->count) = view;
    return 0;
}

int views_open(struct arena *arena, struct strings operands, bool fetch_all, struct views *views,
               struct error *err) {
    struct strings seen = {0};
    *views = (struct views){0};
    host_start_early();
    for (size_t i = 0; i < operands.count; i++) {
        struct strings paths = {0};
        const char *operand = operands.items[i];
        bool is_absent = access(operand, F_OK) != 0 && errno == ENOENT;
        if (same(path_ending(operand), ".lua") && !is_folder(operand))
            return error_mistake(
                err, "%s is a sweep file; name its store, such as runs/%.*s, or nothing for all", operand,
                (int)(strlen(path_name(operand)) - strlen(".lua")), path_name(operand));
        if (!is_absent && store_find(arena, operand, &paths, err) < 0) return -1;
        if (!paths.count)
            return error_set(
                err,
                "there is no run store in %s%s; `qsweep run SWEEP` makes one in ./runs, so go to "
                "the folder where that was given, or name its --dir%s",
                operand, is_absent ? ", which does not exist" : "",
                is_absent ? ""
                          : ". If a purge has removed a store's file `store`, that command makes it again");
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

static const char *absence_of(struct arena *arena, const struct view *view, const struct plan *plan) {
    if (view->absence || place_is_home_of(&view->place, plan)) return view->absence;
    return arena_printf(arena, "this is a copy of %s:%s, so no scheduler is asked", plan->home_host,
                        plan->home_path);
}

const struct queue *views_queue(struct arena *arena, struct views *views, struct view *view,
                                const struct series *series) {
    struct queue *queue = ARENA_NEW(arena, struct queue, 1);
    if ((queue->silence = absence_of(arena, view, series->latest))) return queue;
    if (view->queue) return view->queue;
    struct error err = {0};
    view->asker = (struct asker){.place = &view->place, .answers = &views->answers};
    if (store_queue_ask(arena, &view->asker, &view->store, NULL, queue, &err) == 0 &&
        mirror_update(&view->place, NULL, &err) == 0)
        return view->queue = queue;
    view->absence = arena_strdup(arena, err.message);
    *queue = (struct queue){.silence = view->absence};
    report_trouble(views, &err);
    return queue;
}

bool views_read_ledger(struct arena *arena, struct views *views, struct view *view,
                       const struct series *series, struct ledger *ledger) {
    const struct ledger_request request = {.store = &view->store,
                                           .series = series,
                                           .queue = views_queue(arena, views, view, series),
                                           .cache = view->cache};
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
            if (is_shown(view, series) && views_read_ledger(arena, views, view, series, &ledger))
                *ARENA_PUSH(arena, ledgers, *count) = (struct view_ledger){view, ledger};
        }
    }
    return ledgers;
}
