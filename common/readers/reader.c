#include "common/readers/reader_parts.h"

#include "common/readers/names.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_QUOTED_LINE = 120, LONGEST_FAULT = 1000 };

struct table_reader *table_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err) {
    const struct reading *reading = setup->reading;
    setup->notes = (struct reader_notes){.fault = {.arena = arena}, .formula_fault = {.arena = arena}};
    bool has_table = !setup->is_point || is_set(reading->results);
    struct table_reader *reader = reading->extract_names.count || !has_table
                                      ? extract_reader_new(arena, setup, err)
                                      : either_reader_new(arena, setup, err);
    if (reader && setup->explainer.tell) reader = explain_reader_new(arena, reader);
    if (reader && is_set(reading->layout_decimal) && !reading->extract_names.count)
        reader = decimal_reader_new(arena, reader, err);
    if (reader && reading->unit_names.count && !reading->extract_names.count)
        reader = convert_reader_new(arena, reader);
    if (reader && reading->context_names.count) reader = context_reader_new(arena, reader, err);
    if (reader && reading_has_file_pattern(reading)) reader = files_reader_new(arena, reader);
    if (reader && reading->reduce_names.count) reader = reduce_reader_new(arena, reader, err);
    return reader;
}

bool table_reader_open(struct table_reader *reader, struct source source) {
    struct reader_notes *notes = &reader->setup->notes;
    notes->fault_source = source.name;
    notes->needs_setting = notes->needs_whole = false;
    notes->failure = 0;
    notes->formula_faults.count = 0;
    memset(notes->remarks, 0, sizeof notes->remarks);
    return reader->kind->open(reader, &source);
}

void table_reader_close(struct table_reader *reader) {
    if (!reader) return;
    reader->kind->close(reader);
    arena_free(&reader->header_arena);
}

struct table_reader reader_base(const struct reader_kind *kind, struct reader_setup *setup) {
    return (struct table_reader){.kind = kind, .setup = setup};
}

static bool has_columns(const struct table_reader *reader, const struct text *names, const struct text *units,
                        size_t count) {
    if (!reader->header_serial || reader->columns.count != count || !reader->units != !units) return false;
    for (size_t i = 0; i < count; i++)
        if (!text_is(names[i], reader->columns.items[i]) ||
            (units && !text_equal(units[i], reader->units[i])))
            return false;
    return true;
}

static struct text *copy_texts(struct arena *arena, const struct text *texts, size_t count) {
    struct text *copies = ARENA_NEW(arena, struct text, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = (struct text){texts[i].length ? text_string(arena, texts[i]) : "", texts[i].length};
    return copies;
}

void reader_set_columns(struct table_reader *reader, const struct text *names, const struct text *units,
                        size_t count) {
    if (has_columns(reader, names, units, count)) return;
    struct arena *arena = &reader->header_arena;
    arena_free(arena);
    reader->columns = name_columns(arena, copy_texts(arena, names, count), count);
    reader->units = units ? copy_texts(arena, units, count) : NULL;
    reader->header_serial++;
}

void reader_wrap_columns(struct table_reader *reader, struct strings before, const struct table_reader *inner,
                         struct strings after) {
    struct arena scratch = {0};
    struct strings all = {0};
    strings_add_all(&scratch, &all, before);
    strings_add_all(&scratch, &all, inner->columns);
    strings_add_all(&scratch, &all, after);
    struct text *names = ARENA_NEW(&scratch, struct text, all.count);
    struct text *units = ARENA_NEW(&scratch, struct text, all.count);
    for (size_t i = 0; i < all.count; i++) names[i] = text_of(all.items[i]);
    for (size_t i = 0; inner->units && i < inner->columns.count; i++)
        units[before.count + i] = inner->units[i];
    reader_set_columns(reader, names, inner->units ? units : NULL, all.count);
    arena_free(&scratch);
}

static void word_fault(struct reader_notes *notes, uint64_t line, const char *format, va_list arguments) {
    char words[LONGEST_FAULT];
    vsnprintf(words, sizeof words, format, arguments);
    notes->fault.length = 0;
    buffer_add(&notes->fault, words);
    notes->fault_line = line;
}

enum table_step reader_fault(struct table_reader *reader, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    word_fault(&reader->setup->notes, line, format, arguments);
    va_end(arguments);
    reader->setup->notes.needs_setting = false;
    return TABLE_FAULT;
}

enum table_step reader_doubt(struct table_reader *reader, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    word_fault(&reader->setup->notes, line, format, arguments);
    va_end(arguments);
    reader->setup->notes.needs_setting = true;
    return TABLE_FAULT;
}

enum table_step reader_failure(struct table_reader *reader, int number) {
    reader->setup->notes.failure = number;
    return reader_fault(reader, 0, "%s", strerror(number));
}

void reader_remark(struct table_reader *reader, enum table_remark kind, uint64_t line, uint64_t count) {
    struct remark *remark = &reader->setup->notes.remarks[kind];
    if (!remark->count) remark->first_line = line;
    remark->count += count;
}

struct text quoted_line(struct text line) {
    line = text_trim(line);
    if (line.length > LONGEST_QUOTED_LINE) line.length = LONGEST_QUOTED_LINE;
    return line;
}

void built_row_clear(struct built_row *built) {
    built->bytes.length = 0;
    built->cells.length = 0;
}

void built_row_add(struct built_row *built, struct text cell) {
    buffer_append(&built->bytes, cell.data, cell.length);
    buffer_append(&built->cells, (const char *)&cell, sizeof cell);
}

struct table_row built_row_finish(struct built_row *built) {
    buffer_reserve(&built->bytes, WINDOW_SLACK);
    struct text *cells = (struct text *)built->cells.data;
    size_t count = built->cells.length / sizeof *cells;
    const char *data = built->bytes.data;
    for (size_t i = 0; i < count; i++) {
        cells[i].data = data;
        data += cells[i].length;
    }
    return (struct table_row){.cells = cells, .count = count, .needs_care = true};
}
