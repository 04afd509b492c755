/* skeleton.h: the fast path for JSON Lines. Once json-c has parsed a line, later lines that differ from it
 * only in plain values are taken apart by comparing what lies between the values. */
#ifndef QSWEEP_READERS_SKELETON_H
#define QSWEEP_READERS_SKELETON_H

#include "common/table/row.h"

/* Finds the next value that is no key, no object and no array, and moves `rest` past it. A string has its
 * quotes. False if there is none. */
bool json_next_value(struct text *rest, struct text *value);

struct bone {
    uint32_t start, length; /* in `between`, of what stands before the value */
    uint32_t column;
};

/* Starts as {{arena}, {arena}}. */
struct skeleton {
    struct buffer between, bones;
    size_t count; /* of values; 0 if it has not been made */
};

/* `columns` has one for each of the line's values. */
void skeleton_make(struct skeleton *skeleton, struct text line, const uint32_t *columns, size_t count);
/* Sets the cells of the line that starts a window's `view`, and `row`'s flags and length. False if the line
 * differs in more than plain values, or does not end in the view. */
bool skeleton_match(const struct skeleton *skeleton, struct text view, struct text *cells,
                    struct table_row *row);

#endif
