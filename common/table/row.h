/* row.h: one record, taken apart into cells. */
#ifndef QSWEEP_TABLE_ROW_H
#define QSWEEP_TABLE_ROW_H

#include "common/base/text.h"

enum { MOST_COLUMNS = 10000 };

/* Valid until the next one is read. At least 16 bytes may be read past the end of any cell. */
struct table_row {
    /* Either the cells lie as written from `data` on, a separator apart, or `cells` lists them. The former
     * lie in a window, and have its slack. */
    const char *data;
    const uint16_t *starts; /* count + 1 of them */
    const struct text *cells;
    size_t count;
    uint32_t length; /* in the source, with the line end; 0 for a row that was put together */
    uint32_t lines;
    uint32_t commas; /* how many there are inside cells */
    /* For a row that sums up those above it and is no measurement: the column that names it so, from 1. */
    uint16_t total_label;
    bool needs_care; /* a cell may hold a quote or a line end, or start or end with a blank */
    bool padded;     /* it has blanks around a cell */
    bool unended;    /* the source ends without a line end */
};

static inline struct text row_cell(const struct table_row *row, size_t column) {
    if (row->cells) return row->cells[column];
    return (struct text){row->data + row->starts[column],
                         (size_t)row->starts[column + 1] - row->starts[column] - 1};
}

#endif
