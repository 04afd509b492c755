/* totals.h: tells whether a row named Total adds up the rows above it. Such rows are rare, so the rows above
 * are added up only when one is met, by a second reader that follows the first. */
#ifndef QSWEEP_READERS_TOTALS_H
#define QSWEEP_READERS_TOTALS_H

#include "common/table/row.h"

struct column_sum {
    double value, error; /* the latter is what rounding may have cost */
    uint64_t count;
};

/* Starts as {arena}. */
struct totals {
    struct arena *arena;
    struct column_sum *recent, *all; /* since the last total, and since the header */
    size_t width, room;
    uint64_t lead_id; /* of the cells before the label, which the rows of one total share */
};

/* The first cell that names a total, or -1. */
long total_label(const struct table_row *row);
/* The offset of the first "total" in any letter case, or the text's length. */
size_t find_total(struct text text);

void totals_clear(struct totals *totals, size_t width);
/* `label` is the column in which the next total is named. */
void totals_add(struct totals *totals, const struct table_row *row, size_t label);
bool totals_match(struct totals *totals, const struct table_row *row, size_t label);

#endif
