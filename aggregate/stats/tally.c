#include "aggregate/stats/tally.h"

struct tally_metric {
    size_t parser;
    struct binding binding;
};

size_t tally_parser(struct tally *tally, const char *name, struct place first) {
    tally->metric_parser_ids.arena = &tally->arena;
    uint32_t position = id_map_add(&tally->metric_parser_ids, text_id(text_of(name)));
    if (position == tally->metric_parser_count)
        *ARENA_PUSH(&tally->arena, tally->parsers, tally->metric_parser_count) =
            (struct metric_parser){.name = arena_strdup(&tally->arena, name), .first = first};
    return position;
}

struct plan_of_part {
    struct tally *tally;
    struct cursor *cursor;
    size_t count;
};

static void add_metric(struct plan_of_part *plan, const char *name, struct binding binding,
                       bool is_asked_for) {
    struct tally *tally = plan->tally;
    if (binding.kind == BOUND_NOWHERE && !is_asked_for) return;
    size_t parser = tally_parser(tally, name, (struct place){plan->cursor->part, plan->count});
    tally->parsers[parser].is_asked_for |= is_asked_for;
    if (binding.kind != BOUND_NOWHERE) tally->metrics[plan->count++] = (struct tally_metric){parser, binding};
}

/* A sweep names a result as its program does, even where the combined table has result_NAME. */
static void add_declared(struct plan_of_part *plan, struct strings declared) {
    struct cursor *cursor = plan->cursor;
    for (size_t i = 0; i < declared.count; i++) {
        long own = strings_find(cursor->table->columns, declared.items[i]);
        const char *name = own < 0 ? declared.items[i] : cursor->results.items[own];
        add_metric(plan, name, cursor_bind(cursor, name), true);
    }
}

static void add_every_result(struct plan_of_part *plan) {
    struct cursor *cursor = plan->cursor;
    struct strings own = cursor->table->columns;
    size_t first = cursor->series ? 0 : combined_tag_count(own);
    for (size_t i = first; i < own.count; i++)
        if (strings_find(plan->tally->groups.by, cursor->results.items[i]) < 0 &&
            !(cursor->series && strings_find(cursor->series->reading->keys, own.items[i]) >= 0))
            add_metric(plan, cursor->results.items[i], (struct binding){BOUND_TO_CELL, i}, false);
    const char *elapsed = field_names[FIELD_ELAPSED];
    if (!own.count) add_metric(plan, elapsed, cursor_bind(cursor, elapsed), true);
}

static void add_others(struct plan_of_part *plan) {
    struct tally *tally = plan->tally;
    struct strings results = plan->cursor->results;
    for (size_t i = 0; i < results.count; i++) {
        bool is_wanted =
            tally->also_measures(results.items[i]) && strings_find(tally->groups.by, results.items[i]) < 0;
        for (size_t j = 0; is_wanted && j < plan->count; j++)
            is_wanted = !same(tally->parsers[tally->metrics[j].parser].name, results.items[i]);
        if (is_wanted) add_metric(plan, results.items[i], (struct binding){BOUND_TO_CELL, i}, false);
    }
}

static void add_monitored(struct plan_of_part *plan, struct strings declared) {
    struct strings monitored = plan->tally->monitored;
    for (size_t i = 0; i < monitored.count; i++)
        if (strings_find(declared, monitored.items[i]) < 0)
            add_metric(plan, monitored.items[i], cursor_bind(plan->cursor, monitored.items[i]), false);
}

static uint32_t number_set(struct tally *tally) {
    struct hash hash = hash_start();
    for (size_t i = 0; i < tally->metric_count; i++) hash_number(&hash, tally->metrics[i].parser);
    tally->set_ids.arena = &tally->arena;
    uint32_t number = id_map_add(&tally->set_ids, hash_end(hash));
    if (number < tally->set_count) return number;
    struct metric_set *set = ARENA_PUSH(&tally->arena, tally->sets, tally->set_count);
    set->parsers = ARENA_NEW(&tally->arena, uint32_t, tally->metric_count);
    for (; set->count < tally->metric_count; set->count++)
        set->parsers[set->count] = (uint32_t)tally->metrics[set->count].parser;
    return number;
}

static void choose_metrics(struct tally *tally, struct cursor *cursor) {
    struct plan_of_part plan = {.tally = tally, .cursor = cursor};
    struct strings declared = cursor->series ? cursor->series->reading->metrics : (struct strings){0};
    size_t most = tally->asked.count + declared.count + cursor->results.count + tally->monitored.count + 1;
    if (most > tally->metric_room)
        tally->metrics = ARENA_NEW(&tally->arena, struct tally_metric, tally->metric_room = 2 * most);
    for (size_t i = 0; i < tally->asked.count; i++)
        add_metric(&plan, tally->asked.items[i], cursor_bind(cursor, tally->asked.items[i]), true);
    if (!tally->asked.count && declared.count) add_declared(&plan, declared);
    if (!tally->asked.count && !declared.count) add_every_result(&plan);
    if (tally->also_measures) add_others(&plan);
    tally->has_own_metric = plan.count;
    if (!tally->asked.count && cursor->series) add_monitored(&plan, declared);
    tally->metric_count = plan.count;
    tally->shape = cursor->shape;
    tally->set = number_set(tally);
}

/* For a group's first row in a part. A metric that is a tag, such as elapsed_s, counts once, here. */
static void enter_group(struct tally *tally, const struct cursor *cursor, struct group *group) {
    struct slab *slab = &tally->groups.slab;
    if (group->first_part == NO_PART) {
        group->first_part = (uint32_t)cursor->part;
        group->metric_set = tally->set;
        if (tally->metric_count) group->values = slab_take(slab, tally->metric_count * sizeof *group->values);
    }
    group->last_part = (uint32_t)cursor->part;
    for (size_t i = 0; i < tally->metric_count; i++) {
        struct tally_metric metric = tally->metrics[i];
        if (tally->marks_parts) values_add(slab, &group->values[i], mark_of_part(cursor->part));
        if (metric.binding.kind == BOUND_TO_TAG)
            metric_parser_take_slowly(slab, &tally->parsers[metric.parser], cursor, &metric.binding,
                                      cursor->tags[metric.binding.position], &group->values[i]);
    }
}

/* A point mostly has the columns of the last one. Its group can then be fetched while its output is opened.
 */
static void enter_point_early(void *context, struct cursor *cursor) {
    struct tally *tally = context;
    if (tally->shape == cursor->shape) groups_enter(&tally->groups, cursor, tally->set);
}

/* True if the row's group has had a row of this part already. */
static inline __attribute__((always_inline)) bool tally_row(struct tally *tally, const struct cursor *cursor,
                                                            const struct table_row *row) {
    struct group *group = groups_find(&tally->groups, row);
    bool is_pooled = group->last_part == cursor->part;
    if (!is_pooled) enter_group(tally, cursor, group);
    struct values *values = group->values;
    const struct tally_metric *metric = tally->metrics, *end = metric + tally->metric_count;
    for (; metric < end; metric++, values++)
        if (metric->binding.kind == BOUND_TO_CELL)
            metric_parser_take(&tally->groups.slab, &tally->parsers[metric->parser], cursor, &metric->binding,
                               row_cell(row, metric->binding.position), values);
    return is_pooled;
}

void tally_part(struct tally *tally, struct cursor *cursor) {
    bool has_new_shape = tally->shape != cursor->shape;
    tally->groups.arena = &tally->arena;
    cursor->on_tags = enter_point_early;
    cursor->context = tally;
    if (has_new_shape) choose_metrics(tally, cursor);
    if (has_new_shape || !cursor->series) groups_enter(&tally->groups, cursor, tally->set);
    const struct tally_metric *end = tally->metrics + tally->metric_count;
    bool pooled = false;
    uint64_t rows_before = cursor->findings.rows;
    for (struct table_row row; cursor_next(cursor, &row);) {
        pooled |= tally_row(tally, cursor, &row);
        /* Most rows are ready, and compile to less work in a loop of their own. */
        for (struct table_row ready; cursor_take_ready(cursor, &ready);)
            pooled |= tally_row(tally, cursor, &ready);
    }
    if (!tally->has_own_metric && cursor->findings.rows > rows_before &&
        (tally->asked.count || (cursor->series && cursor->series->reading->metrics.count)) &&
        !tally->unmeasured++)
        tally->first_unmeasured = cursor->part;
    tally->pooled_rows |= pooled && cursor->series;
    for (const struct tally_metric *metric = tally->metrics; metric < end; metric++)
        metric_parser_settle(&tally->arena, &tally->parsers[metric->parser], cursor->table);
}
