#include "aggregate/stats/history.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"
#include "common/stats/steps.h"

#include <math.h>
#include <stdlib.h>

static int compare_runs(const void *a, const void *b) {
    const struct plan *left = ((const struct history_run *)a)->plan,
                      *right = ((const struct history_run *)b)->plan;
    int order = strcmp(left->created, right->created);
    return order ? order : strcmp(left->path, right->path);
}

static uint64_t id_of_plan(const struct plan *plan) {
    return __builtin_bswap64((uintptr_t)plan * 0x9e3779b97f4a7c15U);
}

static void list_runs(struct arena *arena, const struct summary *summary, struct history *history) {
    struct id_map plans = {.arena = arena}, in_order = {.arena = arena};
    for (size_t group = 0; group < summary->group_count; group++) {
        const struct chosen_series *series = summary->series[group];
        if (!series || id_map_add(&plans, id_of_plan(series->first_plan)) < history->run_count) continue;
        const struct plan *plan = series->first_plan;
        *ARENA_PUSH(arena, history->runs, history->run_count) =
            (struct history_run){.label = series->key->label,
                                 .revision = series->key->revision,
                                 .setup = series->key->setup,
                                 .commit = plan->commit ? plan->commit : "",
                                 .date = arena_copy(arena, plan->created, strcspn(plan->created, "T")),
                                 .time_s = plan_created_s(plan),
                                 .plan = plan};
    }
    if (history->run_count) qsort(history->runs, history->run_count, sizeof *history->runs, compare_runs);
    for (size_t i = 0; i < history->run_count; i++) id_map_add(&in_order, id_of_plan(history->runs[i].plan));
    history->run_of_group = ARENA_NEW(arena, uint32_t, summary->group_count);
    for (size_t group = 0; group < summary->group_count; group++) {
        const struct chosen_series *series = summary->series[group];
        history->run_of_group[group] =
            series ? id_map_find(&in_order, id_of_plan(series->first_plan)) : NO_POSITION;
    }
}

/* One row of a set, and when it was measured. */
struct night {
    uint32_t run, row;
};

static int compare_nights(const void *a, const void *b) {
    const struct night *left = a, *right = b;
    return (left->run > right->run) - (left->run < right->run);
}

static void add_differing_parts(struct arena *arena, const struct plan *own, const struct plan *other,
                                struct strings *parts) {
    for (size_t i = 0; i < own->setup_names.count && i < own->setup_values.count; i++) {
        long found = strings_find(other->setup_names, own->setup_names.items[i]);
        if (found < 0 || (size_t)found >= other->setup_values.count ||
            !same(other->setup_values.items[found], own->setup_values.items[i]))
            strings_add_once(arena, parts, own->setup_names.items[i]);
    }
}

static void explain_step(struct arena *arena, const struct history_run *before,
                         const struct history_run *after, struct history_step *step) {
    bool in_code = !same(before->revision, after->revision), in_setup = !same(before->setup, after->setup);
    step->changed = in_code && in_setup ? "both" : in_code ? "code" : in_setup ? "setup" : "neither";
    /* A plan of format 1 does not list its parts. */
    if (!in_setup || !before->plan->setup_names.count || !after->plan->setup_names.count) return;
    add_differing_parts(arena, after->plan, before->plan, &step->setup_parts);
    add_differing_parts(arena, before->plan, after->plan, &step->setup_parts);
}

static void add_steps(struct arena *arena, const struct summary *summary, struct row_set set,
                      size_t set_count, struct history *history) {
    struct arena scratch = {0};
    struct night *nights = ARENA_NEW(&scratch, struct night, set.count);
    double *medians = ARENA_NEW(&scratch, double, set.count);
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        uint32_t run = history->run_of_group[summary->rows[set.rows[i]].group];
        if (run != NO_POSITION) nights[count++] = (struct night){.run = run, .row = set.rows[i]};
    }
    if (count) qsort(nights, count, sizeof *nights, compare_nights);
    for (size_t i = 0; i < count; i++) medians[i] = summary->rows[nights[i].row].statistics.median;
    if (count > history->longest) history->longest = count;

    struct steps steps = steps_find(&scratch, medians, count, summary->threshold, set_count);
    for (size_t i = 0; i < steps.count; i++) {
        struct step found = steps.items[i];
        const struct night *night = &nights[found.position];
        enum direction direction = row_direction(summary, &summary->rows[night->row]);
        struct history_step *step = ARENA_PUSH(arena, history->steps, history->step_count);
        *step =
            (struct history_step){.row = night->row,
                                  .run = night->run,
                                  .before = found.before,
                                  .after = found.after,
                                  .ratio = found.before != 0 ? found.after / found.before : NAN,
                                  .verdict = direction ? change_of_medians(found.before, found.after,
                                                                           direction == DIRECTION_HIGHER, 0)
                                                       : CHANGE_UNSURE};
        explain_step(arena, &history->runs[night[-1].run], &history->runs[night->run], step);
    }
    arena_free(&scratch);
}

struct history history_find(struct arena *arena, struct dataset *data, const struct summary *summary) {
    struct history history = {0};
    list_runs(arena, summary, &history);
    if (!history.runs) return history;
    struct families families =
        families_find(arena, summary, (struct family_request){.varying = STRINGS(RUN_COLUMNS)});
    struct row_sets sets = families_rows(arena, summary, &families);
    size_t searched = 0;
    for (size_t i = 0; i < sets.count; i++) {
        row_set_keep_judged(summary, &sets.items[i]);
        searched += sets.items[i].count >= (size_t)2 * SHORTEST_LEVEL;
    }
    for (size_t i = 0; i < sets.count; i++) add_steps(arena, summary, sets.items[i], searched, &history);
    for (size_t i = 0; i < history.step_count; i++) {
        const char *name = summary->metrics[summary->rows[history.steps[i].row].metric].name;
        if (history.steps[i].verdict == CHANGE_UNSURE)
            dataset_remark(data,
                           "say which way %s is better, in the sweep's metrics or as %s=higher or %s=lower",
                           name, name, name);
    }
    return history;
}
