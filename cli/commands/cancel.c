#include "cli/store_options.h"
#include "runner/scheduler/operations.h"
#include "runner/status/views.h"

static int cancel_series(struct arena *arena, struct views *views, struct view *view,
                         const struct series *series, size_t *count, struct error *err) {
    const struct queue *queue = views_queue(arena, views, view, series);
    if (queue->silence) return error_set(err, "%s", queue->silence);
    /* Backwards, so that no job starts because the build job that it waits for is cancelled. */
    struct strings ids = {0};
    for (size_t i = series->plan_count; i-- > 0;) {
        if (view->only_plan && series->plans[i]->number != view->only_plan) continue;
        struct strings of_plan = live_job_ids(arena, queue, series->plans[i], count);
        for (size_t j = of_plan.count; j-- > 0;) strings_add(arena, &ids, of_plan.items[j]);
    }
    const struct plan *plan = series->latest;
    return scheduler_cancel(arena, view->place.host,
                            (struct queue_address){plan->scheduler, plan->clusters, ""}, ids, err);
}

static int cancel_jobs(struct arena *arena, const struct args *args, struct views *views, struct error *err) {
    (void)args;
    size_t total = 0;
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        size_t count = 0;
        for (size_t i = 0; i < view->store.series_count; i++) {
            size_t of_series = 0;
            if (cancel_series(arena, views, view, &view->store.series[i], &of_series, err) == 0)
                count += of_series;
        }
        if (count) note("%s: cancelled %zu job%s", view->name, count, plural(count));
        if (err->message) note("%s: cannot cancel: %s", view->name, err->message), views->had_trouble = true;
        error_clear(err);
        total += count;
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
