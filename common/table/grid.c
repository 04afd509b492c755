#include "common/table/grid.h"

#include "common/table/number.h"

/* A longer cell juts out, so that one long message does not push every row off the screen. */
enum { GAP = 2, WIDEST_COLUMN = 80 };

/* Takes the next cell off a row, counting characters where UTF-8 gives them several bytes. */
static inline struct text next_cell(const char **at, size_t *width) {
    const char *from = *at, *end = from;
    for (*width = 0; (unsigned char)*end > '\n'; end++) *width += (*end & 0xc0) != 0x80;
    *at = end + 1;
    return (struct text){from, (size_t)(end - from)};
}

struct grid grid_measure(struct arena *arena, size_t column_count, struct text rows) {
    struct grid grid = {.count = column_count,
                        .widths = ARENA_NEW(arena, size_t, column_count),
                        .holds_text = ARENA_NEW(arena, bool, column_count),
                        .holds_value = ARENA_NEW(arena, bool, column_count)};
    for (const char *at = rows.data; at < rows.data + rows.length;) {
        bool is_header = at == rows.data;
        grid.has_rows = !is_header;
        for (size_t i = 0, width; i < column_count; i++) {
            struct text cell = next_cell(&at, &width);
            struct number number;
            if (width > grid.widths[i]) grid.widths[i] = width < WIDEST_COLUMN ? width : WIDEST_COLUMN;
            grid.holds_value[i] |= !is_header && cell.length;
            if (!is_header && !grid.holds_text[i])
                grid.holds_text[i] = !number_read(cell, &number) && !cell_is_missing(cell);
        }
    }
    return grid;
}

void grid_add_row(const struct grid *grid, struct text *rows, struct buffer *out) {
    const char *from = rows->data;
    size_t length = text_cut(rows, '\n').length, owed = 0, room = length + 1;
    for (size_t i = 0; i < grid->count; i++) room += grid->widths[i] + GAP;
    char *at = memset(buffer_reserve(out, room), ' ', room);
    for (size_t i = 0, width; i < grid->count; i++) {
        struct text cell = next_cell(&from, &width);
        if (grid->hides_empty && grid->has_rows && !grid->holds_value[i]) continue;
        size_t padding = width < grid->widths[i] ? grid->widths[i] - width : 0;
        if (!grid->holds_text[i]) owed += padding;
        if (cell.length) {
            at = mempcpy(at + owed, cell.data, cell.length);
            owed = 0;
        }
        owed += grid->holds_text[i] ? padding + GAP : GAP;
    }
    *at++ = '\n';
    out->length = (size_t)(at - out->data);
}
