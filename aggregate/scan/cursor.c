#include "aggregate/scan/cursor.h"

#include "aggregate/scan/earlier_output.h"
#include "common/base/files.h"
#include "common/readers/compute.h"
#include "common/readers/piece.h"
#include "common/table/number.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

struct cursor_state {
    const struct dataset *data;
    struct arena *arena, series_arena, shape_arena;
    struct tagger tagger;
    struct strings tag_names;
    struct reader_setup file_setup;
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
    bool has_own_totals;
};

struct cursor *cursor_new(struct arena *arena, const struct dataset *data) {
    struct cursor *cursor = ARENA_NEW(arena, struct cursor, 1);
    struct cursor_state *state = cursor->state = ARENA_NEW(arena, struct cursor_state, 1);
    state->data = data;
    state->descriptor = -1;
    state->arena = state->attempt_file.window.arena = cursor->findings.arena = arena;
    state->tagger = tagger_make(arena, &data->tags);
    cursor->tags = state->tagger.values;
    for (size_t i = 0; i < data->tags.count; i++)
        strings_add(arena, &state->tag_names, data->tags.columns[i].name);
    state->shown_places = ARENA_NEW(arena, long, data->filter.count);
    state->bindings = ARENA_NEW(arena, struct binding, data->filter.count);
    for (size_t i = 0; i < data->filter.count; i++)
        state->shown_places[i] = tags_find(&data->tags, data->filter.conditions[i].column);
    return cursor;
}

void cursor_free(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    table_reader_close(state->file_reader);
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
    state->named_table = table;
    state->named_serial = table->header_serial;
    arena_free(&state->shape_arena);
    if (state->gives_elapsed) tagger_want(&state->tagger, data->tags.places[FIELD_ELAPSED]);
    struct strings own = state->gives_elapsed
                             ? (struct strings){(const char **)field_names + FIELD_ELAPSED, 1}
                             : table->columns;
    cursor->results = (struct strings){ARENA_NEW(&state->shape_arena, const char *, own.count), own.count};
    for (size_t i = 0; i < own.count; i++)
        cursor->results.items[i] = dataset_result_name(&state->shape_arena, data, own.items[i], own);
    cursor->shape++;
    findings_add_columns(&cursor->findings, cursor->part, cursor->results, table->units);
    cursor->filters_rows = false;
    for (size_t i = 0; i < data->filter.count; i++) {
        state->bindings[i] = cursor_bind(cursor, data->filter.conditions[i].column);
        cursor->filters_rows |= state->shown_places[i] < 0;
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
    cursor->needs_whole |= cursor->piece;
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

/* Some tags are worked out only once they are asked for. */
static void want_inputs(struct cursor *cursor, struct arena *arena, const struct reading *reading) {
    struct strings inputs = compute_inputs(arena, reading);
    for (size_t i = 0; i < inputs.count; i++) {
        long place = strings_find(cursor->state->tag_names, inputs.items[i]);
        if (place >= 0) tagger_want(&cursor->state->tagger, (size_t)place);
    }
}

static bool open_reader(struct cursor *cursor, struct error *err) {
    struct cursor_state *state = cursor->state;
    if (state->reader_series == cursor->series && state->output_reader) return true;
    const struct reading *reading = cursor->series->reading;
    output_reader_close(state->output_reader);
    arena_free(&state->series_arena);
    state->reader_series = cursor->series;
    state->named_table = NULL;
    state->output_reader =
        output_reader_open_explained(&state->series_arena, reading, cursor->explainer, err);
    if (!state->output_reader) return false;
    output_set_tags(state->output_reader, state->tag_names, cursor->tags);
    want_inputs(cursor, &state->series_arena, reading);
    return true;
}

static bool enter_entry(struct cursor *cursor, const struct entry *entry) {
    struct cursor_state *state = cursor->state;
    const struct tags *tags = &state->data->tags;
    const struct reading *reading = cursor->series->reading;
    struct error err = {0};
    tagger_take_point(&state->tagger, cursor->series, entry);
    if (!open_reader(cursor, &err) ||
        attempt_fetch(&state->attempt_file, entry->attempt, entry->record_offset, &state->record, &err) < 0)
        return add_error(cursor, &err);
    tagger_take_record(&state->tagger, &state->record);
    if (!tags_are_allowed(cursor)) return false;
    if (cursor->on_tags) cursor->on_tags(cursor->context, cursor);
    uint64_t tasks = 0;
    text_to_count(state->tagger.known.values[FIELD_TASKS], &tasks);
    output_set_tasks(state->output_reader, tasks);
    const char *reason = output_start(state->output_reader, &state->record.output);
    if (reason) return refuse_point(cursor, reason);
    cursor->table = output_table(state->output_reader);
    state->gives_elapsed = !*reading->results && !reading->extract_names.count &&
                           !cursor->table->columns.count && tags->places[FIELD_ELAPSED] >= tags->shown;
    name_results(cursor);
    return true;
}

static bool enter_point(struct cursor *cursor) {
    size_t position;
    cursor->series = dataset_locate(cursor->state->data, cursor->part, &position);
    return enter_entry(cursor, cursor->series->done[position].entry);
}

bool cursor_enter_failed(struct cursor *cursor, const struct chosen_series *series,
                         const struct entry *entry) {
    cursor->series = series;
    return cursor->state->in_table = enter_entry(cursor, entry);
}

static void make_file_reader(struct cursor *cursor, struct error *err) {
    struct cursor_state *state = cursor->state;
    const struct reading *reading = &state->data->options.reading;
    state->file_setup = (struct reader_setup){
        .reading = reading, .tags = {state->tag_names, cursor->tags}, .explainer = cursor->explainer};
    state->file_reader = table_reader_new(state->arena, &state->file_setup, err);
    if (state->file_reader && reading->compute_names.count)
        state->file_reader = compute_reader_new(state->arena, state->file_reader, err);
    want_inputs(cursor, state->arena, reading);
}

static bool skip_earlier_output(struct cursor *cursor) {
    if (cursor->piece > 1) return false;
    findings_add(&cursor->findings, (struct place){cursor->part, 0}, false,
                 "skipped, as a table that qsweep wrote; name it alone to read it");
    return false;
}

static bool enter_file(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    const struct dataset *data = state->data;
    const struct input_file *file = &data->inputs.files[cursor->part - data->point_count];
    const struct reader_notes *notes = &state->file_setup.notes;
    cursor->series = NULL;
    state->gives_elapsed = false;
    if (file->has_receipt) return skip_earlier_output(cursor);
    bool is_tagged = tagger_take_file(&state->tagger, file->path);
    if (is_tagged && !tags_are_allowed(cursor)) return false;
    struct source source = {.descriptor = file->copy,
                            .length = UNKNOWN_LENGTH,
                            .piece = cursor->piece,
                            .is_last_piece = cursor->is_last_piece};
    if (file->copy < 0 &&
        (source.descriptor = state->descriptor = open(file->path, O_RDONLY | O_CLOEXEC)) < 0)
        return add_problem(cursor, 0, strerror(errno));
    uint32_t pieces;
    if (!cursor->reads_all && file_cutting(source.descriptor, &pieces) == CUT_JSON_LINES) source.piece = 1;
    struct error err = {0};
    if (!state->file_reader) make_file_reader(cursor, &err);
    if (!state->file_reader) return add_error(cursor, &err);
    cursor->table = state->file_reader;
    if (!table_reader_open(state->file_reader, source))
        return add_problem(cursor, notes->fault_line, notes->fault.data);
    enum origin origin = table_origin(&data->inputs, file, cursor->table->columns, source);
    if (origin == MADE_FROM_INPUTS) return skip_earlier_output(cursor);
    if (origin == LIKE_AN_ANSWER)
        return add_problem(cursor, 0,
                           "it has the columns of a table that qsweep writes, and is left out; name it to "
                           "read it, or move it out of the folder");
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
    cursor->state->has_own_totals = false;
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
    struct reader_notes *notes = &cursor->state->file_setup.notes;
    if (!notes->needs_setting) buffer_add(&notes->fault, "; left out");
    add_problem(cursor, notes->fault_line, notes->fault.data);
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

/* What 2,816 means is told by the whole of its column. */
static __attribute__((noinline)) bool has_number_with_comma(const struct table_row *row) {
    for (size_t i = 0; i < row->count; i++) {
        struct text cell = row_cell(row, i);
        struct number number;
        if (cell.length && cell.data[0] <= '9' && memchr(cell.data, ',', cell.length) &&
            number_read(cell, &number))
            return true;
    }
    return false;
}

/* A total whose name tells groups apart, or is asked for, is mixed with no other row. */
static __attribute__((noinline)) bool is_own_group(struct cursor *cursor, size_t label) {
    const struct dataset *data = cursor->state->data;
    const char *name = cursor->results.items[label];
    bool is_own = strings_find(data->options.grouped, name) >= 0 ||
                  (!data->options.has_by && cursor->series && strings_find(data->options.ignored, name) < 0 &&
                   strings_find(cursor->series->reading->keys, cursor->table->columns.items[label]) >= 0);
    for (size_t i = 0; i < data->filter.count; i++)
        is_own |=
            same(data->filter.conditions[i].column, name) && data->filter.conditions[i].relation == IS_ONE_OF;
    cursor->state->has_own_totals = is_own;
    return is_own;
}

bool cursor_next_slowly(struct cursor *cursor, struct table_row *row) {
    while (cursor->series ? next_of_point(cursor, row) : next_of_file(cursor, row)) {
        if (row->total_label && !is_own_group(cursor, row->total_label - 1U) && !cursor->keeps_totals)
            continue;
        if (row->commas && cursor->piece && !cursor->keeps_totals)
            cursor->needs_whole |= has_number_with_comma(row);
        if (cursor->filters_rows && !row_is_allowed(cursor, row)) continue;
        cursor->findings.rows++;
        return true;
    }
    return false;
}

static void note_input_unit(void *context, size_t column, struct text unit) {
    struct cursor *cursor = context;
    if (!cursor->state->gives_elapsed)
        findings_add_input_unit(&cursor->findings, cursor->part, cursor->results.items[column], unit);
}

static void take_notes(struct cursor *cursor) {
    struct reader_setup *setup = cursor->table->setup;
    struct reader_notes *notes = &setup->notes;
    cursor->needs_whole |= cursor->piece && (notes->needs_whole || notes->remarks[REMARK_SKIPPED].count);
    for (enum table_remark kind = 0; kind < REMARK_COUNT; kind++) {
        if (!notes->remarks[kind].count) continue;
        /* A point's output is known to be whole, and its stdout to have more than the table. */
        bool applies =
            kind == REMARK_UNENDED ? !cursor->series : kind != REMARK_BETWEEN_ROWS || cursor->series;
        applies &= kind != REMARK_TOTAL || !cursor->state->has_own_totals;
        applies &= kind != REMARK_MAYBE_TOTAL || !cursor->series || !cursor->series->reading->keys.count;
        if (applies)
            findings_add_remark(&cursor->findings, kind,
                                (struct place){cursor->part, notes->remarks[kind].first_line},
                                notes->remarks[kind].count);
    }
    if (setup->reading->compute_names.count) compute_visit_units(cursor->table, note_input_unit, cursor);
    uint64_t count = notes->formula_faults.count;
    if (!count) return;
    buffer_printf(&notes->formula_fault, "; left %" PRIu64 " cell%s empty", count, plural(count));
    add_problem(cursor, notes->formula_faults.first_line, notes->formula_fault.data);
}

void cursor_leave(struct cursor *cursor) {
    struct cursor_state *state = cursor->state;
    if (state->in_table) take_notes(cursor);
    if (state->descriptor >= 0) close(state->descriptor);
    state->descriptor = -1;
}
