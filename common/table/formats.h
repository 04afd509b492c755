/* formats.h: the five output formats, as ways to write a row into memory. Any thread may use one. */
#ifndef QSWEEP_TABLE_FORMATS_H
#define QSWEEP_TABLE_FORMATS_H

#include "common/base/text.h"

/* What stands before one column's cells, and how they are written. */
struct column_style {
    struct text before;
    void (*add_cell)(struct buffer *out, struct text cell);
};

struct row_style {
    struct column_style *columns;
    size_t count;
    struct text header, row_end;
    bool is_csv;      /* so cells that need no quotes may be copied as they lie */
    bool is_laid_out; /* rows are tab-separated until grid.h pads them */
};

/* An unknown format is a mistake. */
int row_style_make(struct arena *arena, const char *format, struct strings columns, struct row_style *style,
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
void row_style_add_row(const struct row_style *style, const struct text *cells, struct buffer *out);

#endif
