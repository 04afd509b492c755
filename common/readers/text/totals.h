/* totals.h: tells whether a row named Total or Average sums up the rows above it. Such rows are rare, so the
 * rows above are added up only when one is met, by a second reader that follows the first. */
#ifndef QSWEEP_READERS_TOTALS_H
#define QSWEEP_READERS_TOTALS_H

#include "common/table/row.h"

struct column_sum {
    double value, error; /* the latter is what rounding may have cost */
    double least, most;
    uint64_t count;
};

enum summary_kind { SUMMARY_TOTAL, SUMMARY_SUM, SUMMARY_MEAN, SUMMARY_MIN, SUMMARY_MAX };

/* Starts as {arena}. */
struct totals {
    struct arena *arena;
    struct column_sum *recent, *all; /* since the last total, and since the header */
    size_t width, room;
    uint64_t lead_id; /* of the cells before the label, which the rows of one total share */
};

/* The first cell that names the row as a summary, or -1. Programs also measure min, max and sum, so in small
 * letters those count only at the end. */
long summary_label(const struct table_row *row, bool is_last, enum summary_kind *kind);

void totals_clear(struct totals *totals, size_t width);
/* `label` is the column in which the next total is named. */
void totals_add(struct totals *totals, const struct table_row *row, size_t label);
bool totals_match(struct totals *totals, const struct table_row *row, size_t label, enum summary_kind kind);

#endif
