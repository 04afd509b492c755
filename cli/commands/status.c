#include "cli/help.h"
#include "cli/store_options.h"
#include "common/base/files.h"
#include "runner/host/store_size.h"
#include "runner/status/point_table.h"
#include "runner/status/reasons.h"

#include <inttypes.h>

static const struct cli_option options[] = {
    {.name = "points", .help = "a row for each point, with its values, state and reason"},
    {0},
};

struct status {
    struct point_table points;
    struct table_writer *writer;
    bool per_point, needs_rows, is_for_reading;
    bool has_fault;
    uint64_t store_bytes; /* of the store at hand; 0 if it could not be measured */
};

static bool names_series(enum field field) {
    return column_is_of_series(field) && known_columns[field].shown == SHOWN_ALWAYS;
}

static struct strings total_columns(struct arena *arena) {
    struct strings names = {0};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (names_series(field)) strings_add(arena, &names, field_names[field]);
    strings_add(arena, &names, "points");
    for (size_t i = 0; i < STATE_COUNT; i++) strings_add(arena, &names, state_names[i]);
    strings_add(arena, &names, "node_hours");
    strings_add(arena, &names, "store_size");
    return names;
}

/* Empty where it cannot be measured, since the states matter more. */
static struct text size_cell(struct arena *arena, const struct status *status) {
    uint64_t bytes = status->store_bytes;
    if (!bytes) return text_of("");
    return text_of(status->is_for_reading ? size_in_words(arena, bytes)
                                          : arena_printf(arena, "%" PRIu64, bytes));
}

static void write_totals(struct arena *arena, struct status *status, const struct view_ledger *from,
                         const size_t counts[STATE_COUNT]) {
    const struct ledger *ledger = &from->ledger;
    struct text cells[FIELD_COUNT + STATE_COUNT + 3], *cell = cells;
    size_t total = 0;
    for (size_t i = 0; i < STATE_COUNT; i++) total += counts[i];
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (names_series(field)) *cell++ = text_of(series_column(ledger->store, &ledger->series->key, field));
    *cell++ = text_of(arena_printf(arena, "%zu", total));
    for (size_t i = 0; i < STATE_COUNT; i++) *cell++ = text_of(arena_printf(arena, "%zu", counts[i]));
    *cell++ = text_of(arena_printf(arena, "%.2f", (double)ledger_node_seconds(ledger) / 3600));
    *cell = size_cell(arena, status);
    if (total) table_writer_row(status->writer, cells);
}

static void write_ledger(struct status *status, const struct view_ledger *from) {
    const struct ledger *ledger = &from->ledger;
    struct arena scratch = {0};
    size_t counts[STATE_COUNT] = {0};
    for (size_t i = 0; i < ledger->entry_count; i++) {
        struct verdict verdict;
        if (status->needs_rows || from->view->only_plan) {
            if (i % 1024 == 0) arena_free(&scratch);
            if (!point_table_row(&scratch, &status->points, from, &ledger->entries[i], &verdict)) continue;
        } else if (state_matters(&ledger->entries[i])) {
            verdict = state_of(NULL, ledger, &ledger->entries[i]);
        } else {
            continue;
        }
        counts[verdict.state]++;
        status->has_fault |= verdict.state == STATE_UNKNOWN ||
                             (verdict.state == STATE_FAILED && !ledger->entries[i].ruled_out);
        if (status->per_point) table_writer_row(status->writer, status->points.cells);
    }
    if (!status->per_point) write_totals(&scratch, status, from, counts);
    arena_free(&scratch);
}

static const char *cache_path(struct arena *arena, const struct view *view) {
    return path_join(arena, view->place.path, ".status-cache");
}

static bool names_facts(struct arena *arena, struct strings where) {
    for (size_t i = 0; i < where.count; i++) {
        const char *column = condition_column(arena, where.items[i]);
        if (column && column_needs_record(field_named(column))) return true;
    }
    return false;
}

/* The saved cache is brief, since a job's facts can be far larger than all the rest of its digest. */
static struct view_ledger *read_ledgers(struct arena *arena, struct views *views, bool is_brief,
                                        size_t *count) {
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        view->cache = ARENA_NEW(arena, struct digest_cache, 1);
        view->cache->has_sizes = !host_is_remote(view->place.host);
        view->cache->is_brief = is_brief;
        if (is_brief) digest_cache_load(view->cache, cache_path(arena, view), QSWEEP_VERSION);
    }
    struct view_ledger *ledgers = views_current(arena, views, count);
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        if (is_brief) digest_cache_save(view->cache, cache_path(arena, view), QSWEEP_VERSION);
        arena_free(&view->cache->arena);
        view->cache = NULL;
    }
    return ledgers;
}

/* Of the store of the first ledger. Its other ledgers follow that one. */
static uint64_t measure_store(struct arena *arena, const struct view_ledger *first,
                              const struct view_ledger *end) {
    const struct view *view = first->view;
    struct counted_files counted = {0};
    for (const struct view_ledger *shown = first; shown < end && shown->view == view; shown++)
        if (!host_is_remote(view->place.host)) counted_files_add(arena, &counted, &shown->ledger);
    return view->absence ? 0 : store_size(arena, &view->place, &counted);
}

static int print_status(struct arena *arena, const struct args *args, struct views *views,
                        struct error *err) {
    size_t count;
    struct strings where = args_values(arena, args, "where");
    const struct view_ledger *ledgers = read_ledgers(arena, views, !names_facts(arena, where), &count);
    struct status status = {.per_point = args_value(args, "points"),
                            .is_for_reading = table_target_is_for_reading(args_table_target(args))};
    status.needs_rows = status.per_point || args_value(args, "where");
    bool selects_points = status.needs_rows;
    for (size_t i = 0; i < count; i++) selects_points |= ledgers[i].view->only_plan != 0;
    if (selects_points && point_table_open(arena, where, ledgers, count, &status.points, err) < 0) return -1;
    status.writer = table_writer_open(arena, args_table_target(args),
                                      status.per_point ? status.points.columns : total_columns(arena), err);
    if (!status.writer) return -1;
    table_writer_hide_empty(status.writer);
    for (size_t i = 0; i < count; i++) {
        if (!status.per_point && (i == 0 || ledgers[i].view != ledgers[i - 1].view))
            status.store_bytes = measure_store(arena, &ledgers[i], ledgers + count);
        write_ledger(&status, &ledgers[i]);
    }
    if (table_writer_close(status.writer, err) < 0 || point_table_close(&status.points, err) < 0) return -1;
    for (const struct view_ledger *shown = ledgers; shown < ledgers + count && !status.needs_rows; shown++) {
        const struct ledger *ledger = &shown->ledger;
        const char *label = ledger->series->key.label;
        note_reasons(ledger, ledger->entry_count,
                     arena_printf(arena, "%s%s%s: ", shown->view->name, *label ? "@" : "", label));
        note_replaced_jobs(arena, ledger->store, &ledger->series->key, ledger->queue);
    }
    return status.has_fault;
}

static int status(struct arena *arena, const struct args *args, struct error *err) {
    return views_visit(arena, args, false, print_status, err);
}

const struct command status_command = {
    .name = "status",
    .operands = "[PATH...]",
    .summary = "show how many points are done, queued or failed, and why",
    .details =
        "PATH is a folder of run stores (default: runs), one store, or one of its numbered folders. It asks "
        "the scheduler once, and exits 1 if a point is failed or unknown.",
    .example = "qsweep status runs/halo --points --where state=failed",
    .options = {options, point_options, table_options},
    .run = status,
};
