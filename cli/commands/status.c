#include "cli/store_options.h"
#include "runner/status/point_table.h"
#include "runner/status/reasons.h"

static const struct cli_option options[] = {
    {.name = "points", .help = "a row for each point, with its values, state and reason"},
    {0},
};

struct status {
    struct point_table points;
    struct table_writer *writer;
    bool per_point, needs_rows;
    bool has_fault;
};

static void write_totals(struct arena *arena, struct table_writer *writer, const struct ledger *ledger,
                         const size_t counts[STATE_COUNT]) {
    const struct series_key *key = &ledger->series->key;
    enum { TAGS = 6 };
    struct text cells[TAGS + 1 + STATE_COUNT] = {text_of(ledger->store->sweep), text_of(ledger->store->site),
                                                 text_of(key->partition),       text_of(key->toolchain),
                                                 text_of(key->label),           text_of(key->revision)};
    size_t total = 0;
    for (size_t i = 0; i < STATE_COUNT; i++) {
        total += counts[i];
        cells[TAGS + 1 + i] = text_of(arena_printf(arena, "%zu", counts[i]));
    }
    cells[TAGS] = text_of(arena_printf(arena, "%zu", total));
    if (total) table_writer_row(writer, cells);
}

static void write_ledger(struct status *status, const struct view_ledger *from) {
    const struct ledger *ledger = &from->ledger;
    struct arena scratch = {0};
    size_t counts[STATE_COUNT] = {0};
    for (size_t i = 0; i < ledger->entry_count; i++) {
        struct verdict verdict;
        if (i % 1024 == 0) arena_free(&scratch);
        if (status->needs_rows || from->view->only_plan) {
            if (!point_table_row(&scratch, &status->points, from, &ledger->entries[i], &verdict)) continue;
        } else if (state_matters(&ledger->entries[i])) {
            verdict = state_of(NULL, ledger, &ledger->entries[i]);
        } else {
            continue;
        }
        counts[verdict.state]++;
        if (status->per_point) table_writer_row(status->writer, status->points.cells);
    }
    if (!status->per_point) write_totals(&scratch, status->writer, ledger, counts);
    status->has_fault |= counts[STATE_FAILED] || counts[STATE_UNKNOWN];
    arena_free(&scratch);
}

static int print_status(struct arena *arena, const struct args *args, struct views *views,
                        struct error *err) {
    size_t count;
    const struct view_ledger *ledgers = views_current(arena, views, &count);
    struct status status = {.per_point = args_value(args, "points")};
    status.needs_rows = status.per_point || args_value(args, "where");
    if (point_table_open(arena, args_values(arena, args, "where"), ledgers, count, &status.points, err) < 0)
        return -1;
    struct strings totals = strings_split(arena, "sweep site partition toolchain label revision points", ' ');
    for (size_t i = 0; i < STATE_COUNT; i++) strings_add(arena, &totals, state_names[i]);
    status.writer = table_writer_open(arena, args_table_target(args),
                                      status.per_point ? status.points.columns : totals, err);
    if (!status.writer) return -1;
    for (size_t i = 0; i < count; i++) write_ledger(&status, &ledgers[i]);
    if (table_writer_close(status.writer, err) < 0) return -1;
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
