/* reader_parts.h: the kinds of reader, and what they share. Each kind's struct starts with a table_reader. */
#ifndef QSWEEP_READERS_READER_PARTS_H
#define QSWEEP_READERS_READER_PARTS_H

#include "common/readers/reader.h"

/* Those that take an `inner` reader own it, even where they fail. */
struct table_reader *text_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err);
struct patterns;
/* Borrows `skip`, the patterns for log lines that hold JSON. */
struct table_reader *json_reader_new(struct arena *arena, struct reader_setup *setup,
                                     const struct patterns *skip);
/* After it has been opened: the number of lines with content that are no JSON. */
uint64_t json_reader_other_lines(const struct table_reader *reader);
/* Reads each source as text or as JSON. */
struct table_reader *either_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err);
struct table_reader *extract_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err);
struct table_reader *explain_reader_new(struct arena *arena, struct table_reader *inner);
struct table_reader *decimal_reader_new(struct arena *arena, struct table_reader *inner, struct error *err);
struct table_reader *context_reader_new(struct arena *arena, struct table_reader *inner, struct error *err);
struct table_reader *convert_reader_new(struct arena *arena, struct table_reader *inner);
struct table_reader *files_reader_new(struct arena *arena, struct table_reader *inner);
struct table_reader *reduce_reader_new(struct arena *arena, struct table_reader *inner, struct error *err);

struct table_reader reader_base(const struct reader_kind *kind, struct reader_setup *setup);
/* Names the columns, and copies what it keeps. Empty and repeated names become column_3 and time_2.
 * `units` may be NULL. */
void reader_set_columns(struct table_reader *reader, const struct text *names, const struct text *units,
                        size_t count);
/* The same for a wrapper: some columns, the inner ones, and some more. */
void reader_wrap_columns(struct table_reader *reader, struct strings before, const struct table_reader *inner,
                         struct strings after);

/* Both return TABLE_FAULT. A doubt is a fault that a setting would settle. */
enum table_step reader_fault(struct table_reader *reader, uint64_t line, const char *format, ...)
    PRINTF_LIKE(3);
enum table_step reader_doubt(struct table_reader *reader, uint64_t line, const char *format, ...)
    PRINTF_LIKE(3);
/* For a source that could not be read. */
enum table_step reader_failure(struct table_reader *reader, int number);
void reader_remark(struct table_reader *reader, enum table_remark kind, uint64_t line, uint64_t count);
/* Tells --explain what a line was taken for. Lines come in rising order. */
void reader_explain(struct table_reader *reader, uint64_t line, const char *taken_for, const char *why);

/* For a wrapper with the same columns as its inner reader. */
static inline void reader_mirror(struct table_reader *reader, const struct table_reader *inner) {
    reader->columns = inner->columns;
    reader->units = inner->units;
    reader->header_serial = inner->header_serial;
    reader->has_decimal_commas = inner->has_decimal_commas;
}

/* The cell, with a decimal point and no groups if it is a number and `decimal` is set. */
struct text with_plain_number(const struct reading *reading, struct text cell, struct buffer *scratch);
/* The start of a line, short enough for a message. */
struct text quoted_line(struct text line);

/* A row that a reader puts together. Starts as {{arena}, {arena}}. */
struct built_row {
    struct buffer bytes, cells;
};
void built_row_clear(struct built_row *built);
/* Copies the cell. */
void built_row_add(struct built_row *built, struct text cell);
struct table_row built_row_finish(struct built_row *built);

#endif
