#include "runner/submit/voiding.h"

#include "common/base/files.h"
#include "runner/host/mirror.h"
#include "runner/status/point_table.h"
#include "runner/submit/new_plan.h"

enum { MOST_TRIES = 20 };

struct selection {
    struct strings ids;
    struct pack rows; /* their positions in the ledger */
    size_t live;      /* selected too, but their jobs may still give a result */
};

static struct selection select_points(struct arena *arena, struct point_table *table,
                                      const struct view_ledger *from, size_t entry_count) {
    struct selection selection = {0};
    for (const struct entry *entry = from->ledger.entries; entry < from->ledger.entries + entry_count;
         entry++) {
        struct arena scratch = {0};
        struct verdict verdict;
        if (entry->job && point_table_row(&scratch, table, from, entry, &verdict)) {
            if (verdict.state == STATE_DONE || verdict.state == STATE_FAILED) {
                strings_add(arena, &selection.ids, entry_id_text(arena, entry));
                *ARENA_PUSH(arena, selection.rows.rows, selection.rows.row_count) =
                    (uint32_t)(entry - from->ledger.entries);
            } else {
                selection.live += verdict.state != STATE_NEW;
            }
        }
        arena_free(&scratch);
    }
    return selection;
}

/* Returns 1 if another command took the plan's number first. */
static int publish_voiding(struct arena *arena, const struct store_place *place, struct store *store,
                           const struct series *series, const char *purpose, struct strings ids,
                           struct error *err) {
    struct plan plan = plan_next(arena, place, store, store->sweep);
    plan.purpose = purpose;
    plan.series = series->key;
    plan.points = series->latest->points;
    plan.reading = *series->reading;
    plan.voided = ids;
    struct parcel_file file = {.name = "plan", .content = plan_format(arena, &plan)};
    const struct parcel parcel = {
        .target = path_name(plan.path), .is_folder = true, .files = &file, .file_count = 1, .durable = true};
    if (store_upgrade(arena, place, store, err) < 0) return -1;
    int taken = place_publish(arena, place, &parcel, err);
    if (taken != 0) return taken;
    store->last_number++;
    return mirror_update(place, NULL, err);
}

static int refuse_empty(struct arena *arena, struct strings where, size_t live, struct error *err) {
    const char *selection =
        where.count ? arena_printf(arena, " matches --where %s", strings_join(arena, where, " --where "))
                    : " is there";
    return error_mistake(
        err, "no finished point%s%s, so nothing was changed; `qsweep status --points` lists the points",
        selection, live ? arena_printf(arena, " (%zu may still be running)", live) : "");
}

static void note_live(size_t live) {
    if (live) note("%zu selected point%s not finished, and left alone", live, live == 1 ? " is" : "s are");
}

static int select_for_redo(struct arena *arena, const struct invocation *invocation,
                           const struct ledger *ledger, struct strings where, struct selection *selection,
                           struct error *err) {
    if (!ledger->series)
        return error_mistake(
            err, "--redo: no point of this revision and setup has run; leave --redo out to run them");
    const struct view view = {.place = invocation->place};
    const struct view_ledger from = {.view = &view, .ledger = *ledger};
    struct point_table table;
    if (point_table_open(arena, where, &from, 1, &table, err) < 0) return -1;
    if (point_table_check_values(&table, &from, 1, err) < 0) return -1;
    *selection = select_points(arena, &table, &from, invocation->campaign.points.row_count);
    if (point_table_close(&table, err) < 0) return -1;
    return selection->ids.count ? 0 : refuse_empty(arena, where, selection->live, err);
}

int redo_preview(struct arena *arena, const struct invocation *invocation, struct strings where,
                 struct sweep_status *standing, struct error *err) {
    struct selection selection = {0};
    if (select_for_redo(arena, invocation, &standing->ledger, where, &selection, err) < 0) return -1;
    size_t total = invocation->campaign.points.row_count;
    bool *is_due = ARENA_NEW(arena, bool, total);
    for (size_t i = 0; i < standing->to_do.row_count; i++) is_due[standing->to_do.rows[i]] = true;
    for (size_t i = 0; i < selection.rows.row_count; i++) {
        is_due[selection.rows.rows[i]] = true;
        standing->counts[STATE_DONE] -= standing->ledger.entries[selection.rows.rows[i]].done;
    }
    standing->to_do = (struct pack){0};
    for (uint32_t row = 0; row < total; row++)
        if (is_due[row]) *ARENA_PUSH(arena, standing->to_do.rows, standing->to_do.row_count) = row;
    return 0;
}

static int try_redo(struct arena *arena, struct invocation *invocation, struct strings where,
                    struct error *err) {
    struct sweep_status standing;
    struct selection selection = {0};
    if (sweep_status_take(arena, invocation, &standing, err) < 0 ||
        select_for_redo(arena, invocation, &standing.ledger, where, &selection, err) < 0)
        return -1;
    int taken = publish_voiding(arena, &invocation->place, &standing.store, standing.ledger.series, "redo",
                                selection.ids, err);
    if (taken != 0) return taken;
    note("%zu point%s will be measured again, with any new and failed ones; if this is interrupted, give the "
         "command without --redo and --where",
         selection.ids.count, plural(selection.ids.count));
    note_live(selection.live);
    return 0;
}

int redo_points(struct invocation *invocation, struct strings where, struct error *err) {
    int taken = 1;
    for (int try = 0; try < MOST_TRIES && taken > 0; try++) {
        struct arena scratch = {0};
        taken = try_redo(&scratch, invocation, where, err);
        arena_free(&scratch);
    }
    if (taken > 0) return error_set(err, "%s keeps changing under this command", invocation->place.path);
    return taken;
}

static struct view_ledger *read_every_series(struct arena *arena, struct views *views, size_t *count) {
    struct view_ledger *ledgers = NULL;
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        for (size_t i = 0; i < view->store.series_count; i++) {
            struct ledger ledger;
            if (view->store.series[i].submitted &&
                views_read_ledger(arena, views, view, &view->store.series[i], &ledger))
                *ARENA_PUSH(arena, ledgers, *count) = (struct view_ledger){view, ledger};
        }
    }
    return ledgers;
}

static int forget_in(struct arena *arena, struct view *view, const struct series *series, struct strings ids,
                     struct error *err) {
    if (view->absence && host_is_remote(view->place.host))
        return error_set(err, "%s: nothing can be forgotten, since %s", view->place.path, view->absence);
    int taken = publish_voiding(arena, &view->place, &view->store, series, "forget", ids, err);
    if (taken > 0)
        return error_set(err, "%s has changed under this command; give it again", view->place.path);
    if (taken < 0) return -1;
    note("%s%s%s (revision %s): forgot %zu point%s", view->name, *series->key.label ? "@" : "",
         series->key.label, series->key.revision, ids.count, plural(ids.count));
    return 0;
}

int forget_points(struct arena *arena, struct views *views, struct strings where, struct error *err) {
    size_t count = 0, total = 0, live = 0;
    const struct view_ledger *ledgers = read_every_series(arena, views, &count);
    if (views->had_trouble) return error_set(err, "nothing was forgotten");
    struct point_table table;
    if (point_table_open(arena, where, ledgers, count, &table, err) < 0) return -1;
    if (point_table_check_values(&table, ledgers, count, err) < 0) return -1;
    struct selection *selections = ARENA_NEW(arena, struct selection, count);
    for (size_t i = 0; i < count; i++) {
        selections[i] = select_points(arena, &table, &ledgers[i], ledgers[i].ledger.entry_count);
        total += selections[i].ids.count;
        live += selections[i].live;
    }
    if (point_table_close(&table, err) < 0) return -1;
    if (!total) return refuse_empty(arena, where, live, err);
    for (size_t i = 0; i < count; i++)
        if (selections[i].ids.count && forget_in(arena, &views->items[ledgers[i].view - views->items],
                                                 ledgers[i].ledger.series, selections[i].ids, err) < 0)
            return -1;
    note_live(live);
    note("PATH@all still has them; a point that the sweep still asks for is measured again by its next run");
    return 0;
}
