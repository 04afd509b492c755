#include "runner/status/point_table.h"

#include "common/base/id_map.h"
#include "common/base/text_id.h"
#include "common/store/fields.h"

#include <math.h>

struct point_column {
    enum { KNOWN, VALUE, STATE, REASON } kind;
    enum field field;
};

static void add_column(struct arena *arena, struct point_table *table, const char *name,
                       struct point_column source) {
    if (name) strings_add(arena, &table->columns, name);
    *ARENA_PUSH(arena, table->sources, table->source_count) = source;
}

static void add_known(struct arena *arena, struct point_table *table, enum field field) {
    add_column(arena, table, field_names[field], (struct point_column){KNOWN, field});
}

static void add_values(struct arena *arena, struct point_table *table, const struct ledger *ledger) {
    const struct point_list *previous = NULL;
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count;
         entry++) {
        if (entry->list == previous || !state_matters(entry)) continue;
        previous = entry->list;
        for (size_t i = 0; i < previous->value_names.count; i++) {
            const char *name = previous->value_names.items[i];
            enum field field = field_named(name);
            bool is_resource = field != FIELD_COUNT && known_columns[field].role == ROLE_RESOURCE;
            if (is_resource || strings_find(table->value_names, name) >= 0) continue;
            bool is_taken = field == FIELD_KEPT_IN || same(name, "state") || same(name, "reason");
            strings_add(arena, &table->value_names, name);
            add_column(arena, table, is_taken ? arena_printf(arena, "param.%s", name) : name,
                       (struct point_column){.kind = VALUE});
        }
    }
}

static int take_filter(struct arena *arena, struct point_table *table, struct strings where,
                       struct error *err) {
    if (filter_parse(arena, where, &table->filter, err) < 0) return -1;
    table->filtered = ARENA_NEW(arena, size_t, table->filter.count);
    for (size_t i = 0; i < table->filter.count; i++) {
        const char *name = table->filter.conditions[i].column;
        long shown = strings_find(table->columns, name);
        enum field field = field_named(name);
        table->filtered[i] = shown >= 0 ? (size_t)shown : table->source_count;
        if (shown >= 0) continue;
        if (field == FIELD_COUNT || known_columns[field].source == FROM_FILE)
            return error_mistake(err, "--where %s: there is no such column among %s, host, gpu, %s", name,
                                 strings_join(arena, table->columns, ", "),
                                 strings_join(arena, columns_to_add(arena), ", "));
        add_column(arena, table, NULL, (struct point_column){KNOWN, field});
        point_columns_want(&table->known, field);
        table->needs_records |= column_needs_record(field);
    }
    return 0;
}

/* "" if there is none yet. */
static const char *job_id_of(struct arena *arena, const struct job *job) {
    const struct attempt *last = job_last_attempt(job);
    if (last && facts_find(last->facts, "job_id")) return facts_string(last->facts, "job_id");
    const char *id = job->queued                                ? job->queued->id
                     : job->script->outcome == OUTCOME_ACCEPTED ? job->script->reply
                                                                : "";
    return *id && job->script->pack_count > 1 ? arena_printf(arena, "%s_%zu", id, job->task) : id;
}

static void fill_values(struct arena *scratch, struct point_table *table, const struct entry *entry) {
    struct strings names = entry->list->value_names;
    for (size_t i = 0; i < names.count && table->mapped != entry->list; i++)
        table->positions[i] = strings_find(table->value_names, names.items[i]);
    table->mapped = entry->list;
    struct text fields = point_fields(entry->row, POINT_FIRST_VALUE);
    for (size_t i = 0; i < names.count; i++) {
        struct text value = field_next(scratch, &fields);
        if (table->positions[i] >= 0) table->cells[table->first_value + (size_t)table->positions[i]] = value;
    }
}

static struct text cell_of(struct arena *scratch, const struct point_table *table, struct point_column source,
                           const struct entry *entry, const struct verdict *verdict) {
    if (source.kind == STATE) return text_of(state_names[verdict->state]);
    if (source.kind == REASON) return text_of(verdict->reason);
    if (source.kind == VALUE) return text_of("");
    struct text value = table->known.values[source.field];
    return source.field == FIELD_JOB_ID && !value.length && entry->job
               ? text_of(job_id_of(scratch, entry->job))
               : value;
}

/* False if the point does not count, or if the path leaves it out. */
static bool fill_row(struct arena *scratch, struct point_table *table, const struct view_ledger *from,
                     const struct entry *entry, struct verdict *verdict) {
    uint64_t only_plan = from->view->only_plan;
    if (!state_matters(entry) || (only_plan && (!entry->job || entry->job->plan->number != only_plan)))
        return false;
    *verdict = state_of(scratch, &from->ledger, entry);
    point_columns_take(&table->known, &from->ledger, entry);
    if (table->needs_records && point_columns_fetch(&table->known, &table->file, &table->failure) < 0)
        return false;
    for (size_t i = 0; i < table->source_count; i++)
        table->cells[i] = cell_of(scratch, table, table->sources[i], entry, verdict);
    fill_values(scratch, table, entry);
    return true;
}

/* True if the column is a parameter that only other points have. */
static bool lacks_value(const struct point_table *table, const struct entry *entry, size_t column) {
    return table->sources[column].kind == VALUE &&
           strings_find(entry->list->value_names, table->value_names.items[column - table->first_value]) < 0;
}

bool point_table_row(struct arena *scratch, struct point_table *table, const struct view_ledger *from,
                     const struct entry *entry, struct verdict *verdict) {
    if (!fill_row(scratch, table, from, entry, verdict)) return false;
    for (size_t i = 0; i < table->filter.count; i++) {
        if (table->changes_store && lacks_value(table, entry, table->filtered[i])) return false;
        if (!condition_holds(&table->filter.conditions[i], table->cells[table->filtered[i]])) return false;
    }
    return true;
}

/* The distinct values of a condition's column. The condition has met them all afterwards. */
static struct strings survey_column(struct point_table *table, const struct view_ledger *ledgers,
                                    size_t count, size_t condition) {
    struct strings values = {0};
    struct id_map seen = {.arena = table->arena};
    for (const struct view_ledger *from = ledgers; from < ledgers + count; from++) {
        for (size_t i = 0; i < from->ledger.entry_count; i++) {
            struct arena scratch = {0};
            struct verdict verdict;
            if (fill_row(&scratch, table, from, &from->ledger.entries[i], &verdict)) {
                struct text cell = table->cells[table->filtered[condition]];
                if (id_map_add(&seen, text_id(cell)) == values.count)
                    strings_add(table->arena, &values, text_string(table->arena, cell));
            }
            arena_free(&scratch);
        }
    }
    for (size_t i = 0; i < values.count; i++)
        condition_holds(&table->filter.conditions[condition], text_of(values.items[i]));
    return values;
}

static int refuse_joined(struct point_table *table, const struct view_ledger *ledgers, size_t count,
                         struct error *err) {
    for (size_t i = 0; i < table->filter.count; i++) {
        const struct condition *condition = &table->filter.conditions[i];
        if (!condition_joined(table->arena, condition, table->columns)) continue;
        survey_column(table, ledgers, count, i);
        attempt_file_close(&table->file);
        if (condition_refuse_joined(table->arena, condition, table->columns, err) == 0) continue;
        error_clear(&table->failure);
        return -1;
    }
    return 0;
}

/* Words for a value that is not among these. */
static const char *offer_values(struct arena *arena, struct strings values, const char *typed) {
    enum { MOST_LISTED = 10 };
    struct strings known = {0};
    for (size_t i = 0; i < values.count; i++)
        if (*values.items[i]) strings_add(arena, &known, values.items[i]);
    if (!known.count) return "that column is empty";
    const char *nearest = strings_nearest(known, typed);
    if (nearest) return arena_printf(arena, "did you mean \"%s\"?", nearest);
    if (known.count > MOST_LISTED) {
        known.count = MOST_LISTED;
        known.items[MOST_LISTED - 1] = "...";
    }
    return arena_printf(arena, "its values are %s", strings_join(arena, known, ", "));
}

static bool are_numbers(struct strings values) {
    bool has_any = false;
    for (size_t i = 0; i < values.count; i++) {
        if (!*values.items[i]) continue;
        if (!compares_as_number(text_of(values.items[i]))) return false;
        has_any = true;
    }
    return has_any;
}

static int check_condition(const struct point_table *table, const struct condition *condition,
                           struct strings values, struct error *err) {
    struct arena *arena = table->arena;
    if (condition->relation > IS_NONE_OF && isnan(condition->bound) && are_numbers(values))
        return error_mistake(err, "--where: %s holds numbers, and \"%s\" is none, so nothing was changed",
                             condition->column, condition->values.items[0]);
    struct strings unmet = condition_unmet(arena, condition);
    if (!unmet.count) return 0;
    const char *advice = condition_suggest_node(arena, condition, table->columns);
    return error_mistake(err, "--where: no point has %s=%s, so nothing was changed; %s", condition->column,
                         unmet.items[0], advice ? advice : offer_values(arena, values, unmet.items[0]));
}

/* The name of a state is no typing error, whether or not a point is in it. */
static struct strings every_state(struct arena *arena, const struct condition *condition) {
    struct strings names = {0};
    for (enum state state = 0; state < STATE_COUNT; state++) {
        strings_add(arena, &names, state_names[state]);
        condition_holds(condition, text_of(state_names[state]));
    }
    return names;
}

int point_table_check_values(struct point_table *table, const struct view_ledger *ledgers, size_t count,
                             struct error *err) {
    table->changes_store = true;
    for (size_t i = 0; i < table->filter.count; i++) {
        const struct condition *condition = &table->filter.conditions[i];
        struct strings values = table->sources[table->filtered[i]].kind == STATE
                                    ? every_state(table->arena, condition)
                                    : survey_column(table, ledgers, count, i);
        attempt_file_close(&table->file);
        if (table->failure.message) return point_table_close(table, err);
        if (check_condition(table, condition, values, err) < 0) return -1;
    }
    return 0;
}

int point_table_open(struct arena *arena, struct strings where, const struct view_ledger *ledgers,
                     size_t count, struct point_table *table, struct error *err) {
    *table =
        (struct point_table){.arena = arena, .known = point_columns_make(arena), .file.window.arena = arena};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (column_is_of_series(field) && known_columns[field].shown == SHOWN_ALWAYS)
            add_known(arena, table, field);
    add_known(arena, table, FIELD_JOB_ID);
    add_known(arena, table, FIELD_REPEAT);
    table->first_value = table->source_count;
    for (size_t i = 0; i < count; i++) add_values(arena, table, &ledgers[i].ledger);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (known_columns[field].role == ROLE_RESOURCE) add_known(arena, table, field);
    add_column(arena, table, "state", (struct point_column){.kind = STATE});
    add_column(arena, table, "reason", (struct point_column){.kind = REASON});
    add_known(arena, table, FIELD_KEPT_IN);
    point_columns_want(&table->known, FIELD_KEPT_IN);
    if (take_filter(arena, table, where, err) < 0) return -1;
    table->cells = ARENA_NEW(arena, struct text, table->source_count);
    table->positions = ARENA_NEW(arena, long, table->value_names.count + FIELD_COUNT);
    return refuse_joined(table, ledgers, count, err);
}

int point_table_close(struct point_table *table, struct error *err) {
    attempt_file_close(&table->file);
    for (size_t i = 0; i < table->filter.count && !table->failure.message; i++) {
        const char *advice =
            condition_suggest_node(table->arena, &table->filter.conditions[i], table->columns);
        if (advice) note("%s", advice);
    }
    int rc = table->failure.message ? error_set(err, "%s", table->failure.message) : 0;
    error_clear(&table->failure);
    return rc;
}
