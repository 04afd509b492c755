#include "cli/store_options.h"
#include "common/store/state.h"

struct tally {
    size_t cancelled;
    struct strings left; /* why jobs may go on */
};

static bool has_unknown_points(struct arena *arena, struct views *views, struct view *view,
                               const struct series *series) {
    struct ledger ledger;
    if (!views_read_ledger(arena, views, view, series, &ledger)) return true;
    for (size_t i = 0; i < ledger.entry_count; i++)
        if (state_of(NULL, &ledger, &ledger.entries[i]).state == STATE_UNKNOWN) return true;
    return false;
}

static void cancel_plan(struct arena *arena, const struct view *view, const struct queue *queue,
                        const struct plan *plan, struct tally *tally) {
    size_t count = 0;
    struct strings listed = live_job_ids(arena, queue, plan, &count), ids = {0};
    if (!count) return;
    if (!place_is_home_of(&view->place, plan)) {
        strings_add_once(
            arena, &tally->left,
            arena_printf(arena, "the live jobs of %s, since this is a copy of it", plan->home_path));
        return;
    }
    if (plan_is_another_users(&view->asker, plan)) {
        strings_add_once(arena, &tally->left,
                         arena_printf(arena, "the live jobs of the user %s; ask that user", plan->user));
        return;
    }
    /* Backwards, so that no job starts because the build job that it waits for is cancelled. */
    for (size_t i = listed.count; i-- > 0;) strings_add(arena, &ids, listed.items[i]);
    struct error err = {0};
    if (scheduler_cancel(arena, view->place.host, plan_address(&view->asker, plan), ids, &err) == 0)
        tally->cancelled += count;
    else
        strings_add_once(arena, &tally->left, arena_strdup(arena, err.message));
    error_clear(&err);
}

static void cancel_series(struct arena *arena, struct views *views, struct view *view,
                          const struct series *series, struct tally *tally) {
    const struct queue *queue = views_queue(arena, views, view, series);
    const char *silence = NULL;
    for (size_t i = series->plan_count; i-- > 0;) {
        const struct plan *plan = series->plans[i];
        if (!plan->script_count || (view->only_plan && plan->number != view->only_plan)) continue;
        if (queue_for(queue, plan)->silence) silence = queue_for(queue, plan)->silence;
        cancel_plan(arena, view, queue, plan, tally);
    }
    if (silence && (queue->silence || has_unknown_points(arena, views, view, series)))
        strings_add_once(arena, &tally->left, silence);
}

static int cancel_jobs(struct arena *arena, const struct args *args, struct views *views, struct error *err) {
    (void)args;
    (void)err;
    size_t total = 0;
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        struct tally tally = {0};
        for (size_t i = 0; i < view->store.series_count; i++)
            cancel_series(arena, views, view, &view->store.series[i], &tally);
        if (tally.cancelled)
            note("%s: cancelled %zu job%s", view->name, tally.cancelled, plural(tally.cancelled));
        for (size_t i = 0; i < tally.left.count; i++)
            note("%s: cannot cancel: %s", view->name, tally.left.items[i]);
        views->had_trouble |= tally.left.count > 0;
        total += tally.cancelled;
    }
    if (!total && !views->had_trouble) note("no job is live");
    return 0;
}

static int cancel(struct arena *arena, const struct args *args, struct error *err) {
    return views_visit(arena, args, false, cancel_jobs, err);
}

const struct command cancel_command = {
    .name = "cancel",
    .operands = "[PATH...]",
    .summary = "cancel the live jobs of the stores under PATH",
    .details =
        "Finished points are kept. The others count as failed, so the next run or submit takes them up. A "
        "numbered folder of a store cancels only that submission.",
    .example = "qsweep cancel runs/halo/irene",
    .run = cancel,
};
