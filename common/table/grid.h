/* grid.h: pads tab-separated rows into the aligned columns of the `table` format. */
#ifndef QSWEEP_TABLE_GRID_H
#define QSWEEP_TABLE_GRID_H

#include "common/base/text.h"

struct grid {
    size_t count;
    size_t *widths;
    bool *holds_text; /* and so is aligned to the left */
    bool *holds_value;
    bool has_rows, hides_empty;
};

/* `rows` are whole lines, and the first is the header. */
struct grid grid_measure(struct arena *arena, size_t column_count, struct text rows);
/* Moves `rows` past the first one, and adds that to `out`. */
void grid_add_row(const struct grid *grid, struct text *rows, struct buffer *out);

#endif
