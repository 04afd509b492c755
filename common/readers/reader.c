#include "common/readers/reader.h"

#include "common/readers/classify_line.h"
#include "common/readers/names.h"
#include "common/table/number.h"

#include <stdarg.h>
#include <stdio.h>

#define NO_WITNESS SIZE_MAX

struct table_state {
    struct table_reader_options options;
    struct splitter splitter;
    struct table_shape shape;
    struct layout_memory memory;
    struct arena header_arena; /* holds what belongs to one header */
    struct buffer model_start;
    uint64_t offset, next_line;
    uint64_t skipped_since_row, first_skipped;
    size_t witness; /* a column of numbers: a line with a number there is no header and no prose */
    bool in_other_table;
    bool had_nameless_row; /* with an empty first cell */
    bool is_regular;       /* the last line was a row after the model, and rows need nothing but a scan */
    char message[200];
};

struct table_reader *table_reader_new(struct arena *arena, struct table_reader_options options) {
    struct table_reader *reader = ARENA_NEW(arena, struct table_reader, 1);
    reader->state = ARENA_NEW(arena, struct table_state, 1);
    reader->state->options = options;
    reader->state->shape.among_logs = options.among_logs;
    reader->state->model_start.arena = reader->state->memory.line.arena = arena;
    splitter_init(arena, &reader->state->splitter);
    return reader;
}

void table_reader_free(struct table_reader *reader) {
    splitter_free(&reader->state->splitter);
    arena_free(&reader->state->header_arena);
}

PRINTF_LIKE(2) static enum table_step fault(struct table_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->state->message, sizeof reader->state->message, format, arguments);
    va_end(arguments);
    reader->fault = reader->state->message;
    return TABLE_FAULT;
}

static void remark(struct table_reader *reader, enum table_remark kind, uint64_t line, uint64_t count) {
    if (!reader->remarks[kind].count) reader->remarks[kind].first_line = line;
    reader->remarks[kind].count += count;
}

static struct text *copy_cells(struct arena *arena, const struct table_shape *shape,
                               const struct table_row *row) {
    struct text *cells = ARENA_NEW(arena, struct text, shape->width - shape->lead);
    for (size_t i = shape->lead; i < shape->width; i++) {
        struct text cell = i < row->count ? row_cell(row, i) : text_of("");
        cells[i - shape->lead] = (struct text){text_string(arena, cell), cell.length};
    }
    return cells;
}

static bool has_same_header(const struct table_reader *reader, const struct table_row *row) {
    const struct table_shape *shape = &reader->state->shape;
    if (reader->units || shape->layout.has_units || reader->columns.count != shape->width - shape->lead)
        return false;
    for (size_t i = shape->lead; i < shape->width; i++)
        if (i >= row->count || !text_equal(row_cell(row, i), shape->written[i - shape->lead])) return false;
    return true;
}

static void take_names(struct table_reader *reader, const struct table_row *row) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    size_t count = shape->width - shape->lead;
    if (has_same_header(reader, row)) {
        memset(reader->comma_lines, 0, count * sizeof *reader->comma_lines);
        return;
    }
    arena_free(&state->header_arena);
    shape->written = copy_cells(&state->header_arena, shape, row);
    reader->units = shape->units = NULL;
    reader->columns = name_columns(&state->header_arena, shape->written, count);
    reader->comma_lines = ARENA_NEW(&state->header_arena, uint64_t, count);
    reader->header_serial++;
}

static void take_header(struct table_reader *reader) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    const struct layout *layout = &shape->layout;
    const struct profile *header = &layout->header, *model = &layout->model;
    shape->lead = model->count && model->lead < header->lead ? model->lead : header->lead;
    shape->width = model->width > header->width ? model->width : header->width;
    struct table_row row;
    layout_split_header(&state->splitter, layout, &row);
    take_names(reader, &row);
    if (!layout->has_units) return;
    split_record(&state->splitter, layout->units.offset, layout->separator, &row);
    reader->units = shape->units = copy_cells(&state->header_arena, shape, &row);
}

static bool take_given_names(struct table_reader *reader) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    const struct profile *first = &shape->layout.header;
    struct strings names = state->options.columns;
    shape->lead = first->width > names.count ? first->lead : 0;
    shape->width = shape->lead + names.count;
    if (!names.count)
        return fault(reader, "the table has no header; %s",
                     state->options.among_logs ? "print a line of names above it, or use extract"
                                               : "name its columns with --columns A,B,..., or if this line "
                                                 "has their names, start each with a letter"),
               false;
    if (first->width > shape->width || first->count < shape->width)
        return fault(reader, "the table has %zu columns, and --columns names %zu", first->width, names.count),
               false;
    struct text *cells = state->splitter.space->cells;
    for (size_t i = 0; i < names.count; i++) cells[shape->lead + i] = text_of(names.items[i]);
    take_names(reader, &(struct table_row){.cells = cells, .count = shape->width});
    return true;
}

static void go_to_first_row(struct table_reader *reader) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    const struct layout *layout = &shape->layout;
    state->offset = layout->has_header ? layout->header.next : layout->header.offset;
    state->next_line = layout->line + (layout->has_header ? layout->header.lines : 0);
    state->is_regular = state->in_other_table = shape->after_header = shape->after_gap =
        shape->has_mixed_columns = false;
    reader->has_decimal_commas = state->had_nameless_row = false;
    memset(reader->remarks, 0, sizeof reader->remarks);
    if (layout->skipped) remark(reader, REMARK_LOG_LINES, 1, layout->skipped);
    state->witness = NO_WITNESS;
    for (size_t i = shape->lead; i < shape->width && i < 64 && state->witness == NO_WITNESS; i++)
        if (layout->model.number_bits >> i & 1 && !is_digit(shape->written[i - shape->lead].data[0]))
            state->witness = i;
}

/* Rows above the header and another header below it leave no reason to call this block the table. */
static bool is_one_table(struct table_reader *reader) {
    struct table_row row;
    while (!reader->state->in_other_table && table_reader_next(reader, &row) != TABLE_END) continue;
    reader->line = 0;
    if (reader->state->in_other_table)
        return fault(reader, "it is not one table, but blocks with headers of their own"), false;
    struct window *window = &reader->state->splitter.window;
    window_open(window, window->source);
    go_to_first_row(reader);
    return true;
}

bool table_reader_start(struct table_reader *reader, struct source source) {
    struct table_state *state = reader->state;
    struct layout *layout = &state->shape.layout;
    window_open(&state->splitter.window, source);
    struct layout_hints hints = {state->options.columns.count, state->options.among_logs,
                                 state->options.expected};
    reader->line = state->skipped_since_row = 0;
    state->shape.model_start = text_of("");
    reader->fault = layout_find(&state->splitter, &state->memory, hints, layout);
    if ((reader->failure = state->splitter.window.failure)) reader->fault = strerror(reader->failure);
    if (reader->fault) return false;
    reader->line = layout->line;
    if (layout->has_header)
        take_header(reader);
    else if (!take_given_names(reader))
        return false;
    go_to_first_row(reader);
    return !layout->below_rows || is_one_table(reader);
}

static bool has_model_number(const struct table_shape *shape, const struct table_row *row, size_t from) {
    for (size_t i = from; i < shape->width && i < 64; i++)
        if (shape->layout.model.number_bits >> i & 1 && row_cell(row, i).length)
            return cell_is_number(row_cell(row, i));
    return false;
}

static bool margins_are_empty(const struct table_shape *shape, const struct table_row *row) {
    for (size_t i = shape->width; i < row->count; i++)
        if (row_cell(row, i).length) return false;
    for (size_t i = 0; i < shape->lead; i++)
        if (row_cell(row, i).length) return false;
    return row->count >= shape->width;
}

/* The quick test that nearly every row passes. Whatever fails it goes to stray_judge. */
static inline __attribute__((always_inline)) bool is_plainly_row(const struct table_state *state,
                                                                 const struct table_row *row) {
    const struct table_shape *shape = &state->shape;
    const struct profile *model = &shape->layout.model;
    if (row->count != model->count) return false;
    if (shape->width - shape->lead != row->count && !margins_are_empty(shape, row)) return false;
    struct text first = row_cell(row, shape->lead);
    if (first.data[0] == '#' || first.data[0] == '=') return false;
    if (state->witness == NO_WITNESS)
        return !model->numbers && first.length && (first.data[0] | 0x20) >= 'a' &&
               (first.data[0] | 0x20) <= 'z' && !text_equal(first, shape->written[0]) && !row->padded &&
               !reads_like_sentence(first);
    struct text witness = row_cell(row, state->witness);
    if (!row->has_blanks && witness.length && is_digit(witness.data[0])) return true;
    return has_model_number(shape, row, state->witness) && (model->sentence || !reads_like_sentence(first)) &&
           (!row->padded || model->spaced || model->number_bits >> shape->lead & 1);
}

/* The cells lie in the reader's own memory, so they are changed in place. */
static void convert_decimal_commas(struct table_reader *reader, struct table_row *row) {
    for (size_t i = 0; i < row->count && row->commas; i++) {
        struct text cell = row_cell(row, i);
        char *comma = (char *)cell.data, *end = comma + cell.length;
        if (!is_digit(*comma) && *comma != '-' && *comma != '+') continue;
        while (comma < end && *comma != ',') comma++;
        if (comma == end || !comma_is_decimal(cell, comma)) continue;
        *comma = '.';
        row->commas--;
        reader->comma_lines[i] = reader->line;
        reader->has_decimal_commas = true;
    }
}

/* It is named so, or it alone has no name. */
static bool may_be_total(const struct table_state *state, const struct table_row *row) {
    if (row_cell(row, 0).length) return cell_names_a_total(row_cell(row, 0));
    return state->shape.model_start.length && !state->had_nameless_row;
}

static inline enum table_step give_row(struct table_reader *reader, struct table_row *row) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    if (state->offset == shape->layout.model.offset) {
        state->model_start.length = 0;
        buffer_append(&state->model_start, row_cell(row, 0).data, row_cell(row, 0).length);
        shape->model_start = buffer_text(&state->model_start);
    }
    reader->line = state->next_line;
    state->offset += row->length, state->next_line += row->lines;
    shape->after_header = shape->after_gap = false;
    state->is_regular = state->offset > shape->layout.model.offset && !shape->lead &&
                        !splits_at_blanks(shape->layout.separator);
    if (row->cells)
        row->cells += shape->lead;
    else
        row->starts += shape->lead;
    row->count = shape->width - shape->lead;
    if (window_ends_near(&state->splitter.window, state->offset) && may_be_total(state, row))
        remark(reader, REMARK_TOTAL, reader->line, 1);
    state->had_nameless_row |= !row_cell(row, 0).length;
    if (state->skipped_since_row)
        remark(reader, REMARK_BETWEEN_ROWS, state->first_skipped, state->skipped_since_row);
    state->skipped_since_row = 0;
    if (row->unended) remark(reader, REMARK_UNENDED, reader->line, 1);
    if (row->commas && shape->layout.separator == ';') convert_decimal_commas(reader, row);
    return TABLE_ROW;
}

static void fill_short_row(struct table_reader *reader, struct table_row *row) {
    struct text *cells = reader->state->splitter.space->cells, empty = {row_cell(row, 0).data, 0};
    for (size_t i = 0; i < reader->state->shape.width; i++)
        cells[i] = i < row->count ? row_cell(row, i) : empty;
    row->cells = cells;
    remark(reader, REMARK_SHORT_ROWS, reader->state->next_line, 1);
}

static enum table_step word_fault(struct table_reader *reader, enum stray kind, const struct profile *line) {
    const struct table_shape *shape = &reader->state->shape;
    if (kind == STRAY_OTHER_TABLE)
        return fault(reader, "a second table, with other columns or units, starts here");
    if (line->split == SPLIT_OPEN_QUOTE)
        return fault(reader, "a row is cut, or has a quote that is never closed");
    if (line->split == SPLIT_NUL) return fault(reader, "a line holds NUL bytes");
    if (line->split == SPLIT_TOO_LONG) return fault(reader, "a line is longer than %d MiB", LONGEST_LINE_MIB);
    if (line->split == SPLIT_TOO_WIDE) return fault(reader, "a row has more than %d fields", MOST_COLUMNS);
    if (line->lead < shape->lead && line->count >= shape->width)
        return fault(reader, "a ragged row has a value in front of the first column");
    return fault(reader, "a %s row has %zu field%s, and the header has %zu",
                 line->unended && line->count < shape->width ? "cut" : "ragged", line->count,
                 plural(line->count), shape->width);
}

/* Returns TABLE_END for a line that gives neither a row nor a fault. */
static enum table_step read_stray(struct table_reader *reader, struct table_row *row) {
    struct table_state *state = reader->state;
    struct table_shape *shape = &state->shape;
    struct profile line = {.next = UNKNOWN_LENGTH};
    state->is_regular = false;
    char separator;
    enum stray kind = stray_judge(&state->splitter, shape, state->offset, &line, &separator);
    if (kind == STRAY_HEADER) state->in_other_table = false;
    if (state->in_other_table) kind = STRAY_NOTHING;
    if ((kind == STRAY_ROW || kind == STRAY_SHORT_ROW) &&
        split_record(&state->splitter, state->offset, separator, row) == SPLIT_ROW) {
        if (kind == STRAY_SHORT_ROW) fill_short_row(reader, row);
        shape->has_mixed_columns |= (line.word_bits & shape->layout.model.number_bits) != 0;
        return give_row(reader, row);
    }
    reader->line = state->next_line;
    state->offset = line.next, state->next_line += line.lines;
    if (kind == STRAY_HEADER || kind == STRAY_UNITS) shape->after_header = kind == STRAY_HEADER;
    shape->after_gap = kind == STRAY_NOTHING || kind == STRAY_LOG;
    state->in_other_table |= kind == STRAY_OTHER_TABLE;
    if (kind == STRAY_LOG || kind == STRAY_UNITS) remark(reader, REMARK_LOG_LINES, reader->line, 1);
    if (kind == STRAY_LOG && line.kind == LINE_COMMENT) /* it is like a row, wherever it stands */
        remark(reader, REMARK_BETWEEN_ROWS, reader->line, 1);
    else if (kind == STRAY_LOG && line.offset > shape->layout.model.offset && !state->skipped_since_row++)
        state->first_skipped = reader->line;
    return kind >= STRAY_OTHER_TABLE ? word_fault(reader, kind, &line) : TABLE_END;
}

static __attribute__((noinline)) enum table_step read_any(struct table_reader *reader,
                                                          struct table_row *row) {
    struct table_state *state = reader->state;
    struct window *window = &state->splitter.window;
    for (;;) {
        enum split split = split_record(&state->splitter, state->offset, state->shape.layout.separator, row);
        if (window->failure) {
            reader->failure = window->failure;
            enum table_step step = fault(reader, "%s", strerror(window->failure));
            window_open(window, source_of(text_of("")));
            return step;
        }
        if (split == SPLIT_END) return TABLE_END;
        if (split == SPLIT_ROW && is_plainly_row(state, row) && !state->in_other_table)
            return give_row(reader, row);
        enum table_step step = read_stray(reader, row);
        if (step != TABLE_END) return step;
    }
}

/* Does for the commonest row what read_any does, with all in one frame. */
enum table_step table_reader_next(struct table_reader *reader, struct table_row *row) {
    struct table_state *state = reader->state;
    struct splitter *splitter = &state->splitter;
    uint64_t passed = state->offset - splitter->window.start;
    if (passed >= splitter->window.length || !state->is_regular) return read_any(reader, row);
    struct text view = {splitter->window.data + passed, splitter->window.length - passed};
    char separator = state->shape.layout.separator;
    if (!scan_record(view, separator, splitter->space, row) || !is_plainly_row(state, row) ||
        view.length - row->length <= NEAR_END)
        return read_any(reader, row);
    reader->line = state->next_line++;
    state->offset += row->length;
    row->count = state->shape.width;
    state->had_nameless_row |= !row_cell(row, 0).length;
    if (row->commas && separator == ';') convert_decimal_commas(reader, row);
    return TABLE_ROW;
}
