#include "runner/status/point_table.h"

#include "common/store/fields.h"

static const char *const leading[] = {"sweep", "site",     "partition", "toolchain",
                                      "label", "revision", "job_id",    "repeat"};
static const char *const trailing[] = {"nodes", "tasks",  "cpus_per_task", "gpus",
                                       "state", "reason", "kept_in"};
enum { RESOURCE_COLUMNS = 4 };

static void add_value_names(struct arena *arena, struct point_table *table, const struct ledger *ledger) {
    const struct point_list *previous = NULL;
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count;
         entry++) {
        if (entry->list == previous || !state_matters(entry)) continue;
        previous = entry->list;
        for (size_t i = 0; i < previous->value_names.count; i++) {
            const char *name = previous->value_names.items[i];
            long taken = strings_find((struct strings){(const char **)trailing, COUNT_OF(trailing)}, name);
            if ((taken >= 0 && taken < RESOURCE_COLUMNS) || strings_find(table->value_names, name) >= 0)
                continue;
            strings_add(arena, &table->value_names, name);
            strings_add(arena, &table->columns, taken < 0 ? name : arena_printf(arena, "param.%s", name));
        }
    }
}

static int take_filter(struct arena *arena, struct point_table *table, struct strings where,
                       struct error *err) {
    if (filter_parse(arena, where, &table->filter, err) < 0) return -1;
    table->filtered = ARENA_NEW(arena, long, table->filter.count);
    for (size_t i = 0; i < table->filter.count; i++) {
        const char *name = table->filter.conditions[i].column;
        if ((table->filtered[i] = strings_find(table->columns, name)) < 0)
            return error_mistake(err, "--where %s: there is no such column among %s", name,
                                 strings_join(arena, table->columns, ", "));
    }
    return 0;
}

int point_table_open(struct arena *arena, struct strings where, const struct view_ledger *ledgers,
                     size_t count, struct point_table *table, struct error *err) {
    *table = (struct point_table){0};
    for (size_t i = 0; i < COUNT_OF(leading); i++) strings_add(arena, &table->columns, leading[i]);
    for (size_t i = 0; i < count; i++) add_value_names(arena, table, &ledgers[i].ledger);
    for (size_t i = 0; i < COUNT_OF(trailing); i++) strings_add(arena, &table->columns, trailing[i]);
    table->cells = ARENA_NEW(arena, struct text, table->columns.count);
    table->positions = ARENA_NEW(arena, long, table->value_names.count + RESOURCE_COLUMNS);
    return take_filter(arena, table, where, err);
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
    struct text *values = table->cells + COUNT_OF(leading), *resources = values + table->value_names.count;
    struct text fields = point_fields(entry->row, POINT_REPEAT);
    values[-1] = text_cut(&fields, '\t');
    for (size_t i = 0; i < RESOURCE_COLUMNS; i++) resources[i] = text_cut(&fields, '\t');
    for (size_t i = 0; i < table->value_names.count; i++) values[i] = text_of("");
    fields = point_fields(entry->row, POINT_FIRST_VALUE);
    for (size_t i = 0; i < names.count; i++) {
        struct text value = field_next(scratch, &fields);
        if (table->positions[i] >= 0) values[table->positions[i]] = value;
    }
}

static const char *kept_in(struct arena *scratch, const struct entry *entry) {
    const struct plan *plan = entry->attempt && entry->job ? entry->job->plan : NULL;
    /* The names are sorted, and only `plan` follows `keep`. */
    if (!plan || plan->files.count < 2 || !same(plan->files.items[plan->files.count - 2], "keep")) return "";
    return arena_printf(scratch, "%s/keep/%u", plan->path, (unsigned)entry->job_row);
}

bool point_table_row(struct arena *scratch, struct point_table *table, const struct view_ledger *from,
                     const struct entry *entry, struct verdict *verdict) {
    uint64_t only_plan = from->view->only_plan;
    if (!state_matters(entry) || (only_plan && (!entry->job || entry->job->plan->number != only_plan)))
        return false;
    const struct store *store = from->ledger.store;
    const struct series_key *key = &from->ledger.series->key;
    *verdict = state_of(scratch, &from->ledger, entry);
    const char *first[] = {store->sweep,
                           store->site,
                           key->partition,
                           key->toolchain,
                           key->label,
                           key->revision,
                           entry->job ? job_id_of(scratch, entry->job) : ""};
    const char *last[] = {state_names[verdict->state], verdict->reason, kept_in(scratch, entry)};
    for (size_t i = 0; i < COUNT_OF(first); i++) table->cells[i] = text_of(first[i]);
    for (size_t i = 0; i < COUNT_OF(last); i++)
        table->cells[table->columns.count - COUNT_OF(last) + i] = text_of(last[i]);
    fill_values(scratch, table, entry);
    for (size_t i = 0; i < table->filter.count; i++)
        if (!condition_holds(&table->filter.conditions[i], table->cells[table->filtered[i]])) return false;
    return true;
}
