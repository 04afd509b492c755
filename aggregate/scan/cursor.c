#include "aggregate/scan/cursor.h"

#include "aggregate/select/own_columns.h"
#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct cursor_state {
    const struct dataset *data;
    struct arena *arena, series_arena, shape_arena;
    struct tagger tagger;
    struct table_reader *file_reader;
    int descriptor;
    struct output_reader *output_reader;
    const struct chosen_series *reader_series;
    struct attempt_file attempt_file;
    struct record record;
    bool in_table, gives_elapsed;
    char elapsed[32 + WINDOW_SLACK];
    struct text elapsed_cell;
    /* What `results` was made from: */
    const struct table_reader *named_table;
    uint64_t named_serial;
    /* For each condition of --where: */
    long *shown_places;
    struct binding *bindings;
    bool filters_rows;
};

struct cursor *cursor_new(struct arena *arena, const struct dataset *data) {
    struct cursor *cursor = ARENA_NEW(arena, struct cursor, 1);
    struct cursor_state *state = cursor->state = ARENA_NEW(arena, struct cursor_state, 1);
    state->data = data, state->descriptor = -1;
    state->arena = state->attempt_file.window.arena = cursor->findings.arena = arena;
    state->tagger = tagger_make(arena, &data->tags);
    cursor->tags = state->tagger.values;
    state->shown_places = ARENA_NEW(arena, long, data->filter.count);
    state->bindings = ARENA_NEW(arena, struct binding, data->filter.count);
    for (size_t i = 0; i < data->filter.count; i++)
        state->shown_places[i] = tags_find(&data->tags, data->filter.conditions[i].column);
    return cursor;
}

void cursor_free(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    if (state->file_reader) table_reader_free(state->file_reader);
    output_reader_close(state->output_reader);
    attempt_file_close(&state->attempt_file);
    arena_free(&state->series_arena);
    arena_free(&state->shape_arena);
}

struct binding cursor_bind(struct cursor *cursor, const char *name) {
    const struct tags *tags = &cursor->state->data->tags;
    long position = strings_find(cursor->results, name);
    if (position >= 0) return (struct binding){BOUND_TO_CELL, (size_t)position};
    for (size_t i = 0; i < tags->count; i++) {
        if (!same(tags->columns[i].name, name)) continue;
        tagger_want(&cursor->state->tagger, i);
        return (struct binding){BOUND_TO_TAG, i};
    }
    return (struct binding){BOUND_NOWHERE, 0};
}

static void name_results(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    const struct dataset *data = state->data;
    const struct table_reader *table = cursor->table;
    if (table == state->named_table && table->header_serial == state->named_serial) return;
    state->named_table = table, state->named_serial = table->header_serial;
    arena_free(&state->shape_arena);
    struct strings own = state->gives_elapsed
                             ? (struct strings){(const char **)field_names + FIELD_ELAPSED, 1}
                             : table->columns;
    cursor->results = (struct strings){ARENA_NEW(&state->shape_arena, const char *, own.count), own.count};
    for (size_t i = 0; i < own.count; i++)
        cursor->results.items[i] = dataset_result_name(&state->shape_arena, data, own.items[i], own);
    cursor->shape++;
    findings_add_columns(&cursor->findings, cursor->part, cursor->results, table->units);
    state->filters_rows = false;
    for (size_t i = 0; i < data->filter.count; i++) {
        state->bindings[i] = cursor_bind(cursor, data->filter.conditions[i].column);
        state->filters_rows |= state->shown_places[i] < 0;
    }
}

static bool tags_are_allowed(const struct cursor *cursor) {
    const struct filter *filter = &cursor->state->data->filter;
    for (size_t i = 0; i < filter->count; i++) {
        long place = cursor->state->shown_places[i];
        if (place >= 0 && !condition_holds(&filter->conditions[i], cursor->tags[place])) return false;
    }
    return true;
}

static bool add_problem(struct cursor *cursor, uint64_t line, const char *words) {
    findings_add(&cursor->findings, (struct place){cursor->part, line}, true, words);
    return false;
}

static bool add_error(struct cursor *cursor, struct error *err) {
    add_problem(cursor, 0, err->message);
    error_clear(err);
    return false;
}

static bool refuse_point(struct cursor *cursor, const char *reason) {
    cursor->refused = true;
    return add_problem(cursor, 0, reason);
}

static bool open_reader(struct cursor *cursor, struct error *err) {
    struct cursor_state *state = cursor->state;
    if (state->reader_series == cursor->series && state->output_reader) return true;
    output_reader_close(state->output_reader);
    arena_free(&state->series_arena);
    state->reader_series = cursor->series, state->named_table = NULL;
    return (state->output_reader = output_reader_open(&state->series_arena, cursor->series->reading, err));
}

static bool enter_point(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    const struct tags *tags = &state->data->tags;
    size_t position;
    cursor->series = dataset_locate(state->data, cursor->part, &position);
    const struct entry *entry = cursor->series->done[position].entry;
    const struct reading *reading = cursor->series->reading;

    struct error err = {0};
    tagger_take_point(&state->tagger, cursor->series, entry);
    if (!open_reader(cursor, &err) ||
        attempt_fetch(&state->attempt_file, entry->attempt, entry->record_offset, &state->record, &err) < 0)
        return add_error(cursor, &err);
    tagger_take_record(&state->tagger, &state->record);
    if (!tags_are_allowed(cursor)) return false;
    const char *reason = output_start(state->output_reader, &state->record.output);
    if (reason) return refuse_point(cursor, reason);
    cursor->table = output_table(state->output_reader);
    state->gives_elapsed =
        !*reading->results && !reading->extract_names.count && tags->places[FIELD_ELAPSED] >= tags->shown;
    name_results(cursor);
    return true;
}

static bool has_run_of(struct strings names, struct strings run) {
    long first = strings_find(names, run.items[0]);
    for (size_t i = 0; i < run.count; i++)
        if (first < 0 || (size_t)first + i >= names.count ||
            !same(names.items[(size_t)first + i], run.items[i]))
            return false;
    return true;
}

static bool is_a_summary(struct strings names) {
    return has_run_of(names, STRINGS("metric", STATISTIC_NAMES)) ||
           has_run_of(names, STRINGS(COMPARISON_COLUMNS));
}

/* A table that an earlier command left among its inputs would bring each row a second time. */
static bool is_earlier_output(struct cursor *cursor, const struct input_file *file, struct source source) {
    struct table_reader *reader = cursor->state->file_reader;
    const struct inputs *inputs = &cursor->state->data->inputs;
    if (!file->named && (is_a_summary(reader->columns) ||
                         (inputs->store_count && same(reader->columns.items[0], field_names[FIELD_SWEEP]))))
        return true;
    if (!same(reader->columns.items[0], "source")) return false;
    struct table_row row;
    char path[4096] = "";
    if (table_reader_next(reader, &row) == TABLE_ROW)
        snprintf(path, sizeof path, "%.*s", TEXT_ARGS(row_cell(&row, 0)));
    if (*path && !same(path_name(path), path_name(file->path)) && inputs_have(inputs, path, !file->named))
        return true;
    table_reader_start(reader, source);
    return false;
}

static bool enter_file(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    const struct dataset *data = state->data;
    const struct input_file *file = &data->inputs.files[cursor->part - data->point_count];
    cursor->series = NULL, state->gives_elapsed = false;
    bool is_tagged = tagger_take_file(&state->tagger, file->path);
    if (is_tagged && !tags_are_allowed(cursor)) return false;
    struct source source = {.descriptor = file->copy, .length = UNKNOWN_LENGTH};
    if (file->copy < 0 &&
        (source.descriptor = state->descriptor = open(file->path, O_RDONLY | O_CLOEXEC)) < 0)
        return add_problem(cursor, 0, strerror(errno));
    if (!state->file_reader)
        state->file_reader =
            table_reader_new(state->arena, (struct table_reader_options){.columns = data->options.columns});
    cursor->table = state->file_reader;
    if (!table_reader_start(state->file_reader, source))
        return add_problem(cursor, cursor->table->line, cursor->table->fault);
    if (is_earlier_output(cursor, file, source)) {
        findings_add(&cursor->findings, (struct place){cursor->part, 0}, false,
                     "skipped, as a table that qsweep wrote; name it alone to read it");
        return false;
    }
    if (data->inputs.store_count && columns_are_combined(cursor->table->columns))
        return add_problem(
            cursor, 0,
            "a combined table cannot join run stores; aggregate those first, and name both tables");
    if (!is_tagged) return add_problem(cursor, 0, "the path does not match --path-tags");
    name_results(cursor);
    return true;
}

bool cursor_enter(struct cursor *cursor, size_t part) {
    cursor->part = part;
    return cursor->state->in_table =
               part < cursor->state->data->point_count ? enter_point(cursor) : enter_file(cursor);
}

static bool next_of_point(struct cursor *cursor, struct table_row *row) {
    struct cursor_state *state = cursor->state;
    const char *reason;
    if (!output_next(state->output_reader, row, &reason)) return reason && refuse_point(cursor, reason);
    if (!state->gives_elapsed) return true;
    struct text elapsed = cursor->tags[state->data->tags.places[FIELD_ELAPSED]];
    state->elapsed_cell = (struct text){memcpy(state->elapsed, elapsed.data, elapsed.length), elapsed.length};
    *row = (struct table_row){.cells = &state->elapsed_cell, .count = 1, .needs_care = true};
    return true;
}

static __attribute__((noinline)) void add_fault(struct cursor *cursor) {
    char words[300];
    snprintf(words, sizeof words, "%s; left out", cursor->table->fault);
    add_problem(cursor, cursor->table->line, words);
}

static inline bool next_of_file(struct cursor *cursor, struct table_row *row) {
    enum table_step step;
    while ((step = table_reader_next(cursor->state->file_reader, row)) == TABLE_FAULT) add_fault(cursor);
    return step == TABLE_ROW;
}

static __attribute__((noinline)) bool row_is_allowed(const struct cursor *cursor,
                                                     const struct table_row *row) {
    const struct filter *filter = &cursor->state->data->filter;
    for (size_t i = 0; i < filter->count; i++) {
        struct binding binding = cursor->state->bindings[i];
        struct text cell = binding.kind == BOUND_TO_CELL  ? row_cell(row, binding.position)
                           : binding.kind == BOUND_TO_TAG ? cursor->tags[binding.position]
                                                          : text_of("");
        if (!condition_holds(&filter->conditions[i], cell)) return false;
    }
    return true;
}

bool cursor_next(struct cursor *cursor, struct table_row *row) {
    while (cursor->series ? next_of_point(cursor, row) : next_of_file(cursor, row))
        if (!cursor->state->filters_rows || row_is_allowed(cursor, row)) return ++cursor->findings.rows;
    return false;
}

void cursor_leave(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    for (enum table_remark kind = 0; state->in_table && kind < REMARK_COUNT; kind++) {
        /* A point's output is known to be whole, and to have log lines round its table. */
        bool applies = kind == REMARK_SHORT_ROWS || (kind == REMARK_BETWEEN_ROWS) == (cursor->series != NULL);
        if (!cursor->table->remarks[kind].count || !applies) continue;
        findings_add_remark(&cursor->findings, kind,
                            (struct place){cursor->part, cursor->table->remarks[kind].first_line},
                            cursor->table->remarks[kind].count);
    }
    if (state->descriptor >= 0) close(state->descriptor);
    state->descriptor = -1;
}
