/* formats.h: the output formats, as ways to write a row into memory. Any thread may use one. */
#ifndef QSWEEP_TABLE_FORMATS_H
#define QSWEEP_TABLE_FORMATS_H

#include "common/table/number.h"
#include "common/table/row.h"

/* The names of the formats, in the order of the enum. Help, messages and completion all take them from here.
 */
#define TABLE_FORMAT_NAMES "csv, table, markdown, latex, jsonl, excel"
enum table_format { FORMAT_CSV, FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_LATEX, FORMAT_JSONL, FORMAT_EXCEL };
struct strings table_format_names(struct arena *arena);

/* What stands before one column's cells, and how they are written. */
struct column_style {
    struct text before;
    void (*add_cell)(struct buffer *out, struct text cell);
};

struct row_style {
    struct column_style *columns;
    size_t count;
    struct text header, row_end;
    enum table_format format;
    bool is_laid_out; /* rows are tab-separated until grid.h has measured their columns */
};

/* `name` is the format's; an unknown one is a mistake. */
int row_style_make(struct arena *arena, const char *name, struct strings columns, struct row_style *style,
                   struct error *err);

static inline void row_style_add_cell(const struct row_style *style, size_t column, struct text cell,
                                      struct buffer *out) {
    const struct column_style *own = &style->columns[column];
    char *at = out->capacity - out->length > own->before.length + 1 ? out->data + out->length
                                                                    : buffer_reserve(out, own->before.length);
    if (own->before.length == 1)
        *at = own->before.data[0];
    else
        memcpy(at, own->before.data, own->before.length);
    out->length += own->before.length;
    own->add_cell(out, cell);
}
/* The same for what number_format has written, which CSV need not escape. It reads NUMBER_SIZE bytes. */
static inline void row_style_add_number(const struct row_style *style, size_t column, struct text number,
                                        struct buffer *out) {
    if (style->format != FORMAT_CSV || !column) {
        row_style_add_cell(style, column, number, out);
        return;
    }
    char *at = buffer_reserve(out, 1 + NUMBER_SIZE);
    *at = ',';
    memcpy(at + 1, number.data, NUMBER_SIZE);
    out->length += 1 + number.length;
}
/* True if a spreadsheet would take no cell of the row for a formula or for several cells. */
bool row_is_inert(const struct table_row *row);
/* True if the row's cells stand in this format just as they are, with commas between them. */
static inline bool row_style_copies(const struct row_style *style, const struct table_row *row) {
    if (row->needs_care || row->commas) return false;
    return style->format == FORMAT_CSV || (style->format == FORMAT_EXCEL && row_is_inert(row));
}
/* Escapes it like a cell, with nothing around it. */
void row_style_add_text(const struct row_style *style, struct text text, struct buffer *out);
void row_style_add_row(const struct row_style *style, const struct text *cells, struct buffer *out);

#endif
