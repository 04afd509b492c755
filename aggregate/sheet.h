/* sheet.h: prints a table whose rows start with the columns of a summary's group. The `table` format is for
 * reading, and is shortened and rounded; the others are whole and exact. */
#ifndef QSWEEP_AGGREGATE_SHEET_H
#define QSWEEP_AGGREGATE_SHEET_H

#include "aggregate/summary.h"
#include "common/table/number.h"

struct sheet {
    struct table_writer *writer;
    bool is_for_reading;
    size_t *columns, column_count; /* the group columns that are shown */
    struct text *cells;
    char (*spaces)[NUMBER_SIZE];
    size_t filled;
};

struct sheet_plan {
    const struct summary_column *columns;
    size_t column_count;
    const bool *is_left_out; /* for each of those, or NULL */
    bool lifts;              /* columns with one value may go into a line above, or go if that is empty */
    struct strings own;      /* the names that follow; a group column of such a name becomes group_NAME */
};

int sheet_open(struct arena *arena, struct table_target target, const struct sheet_plan *plan,
               struct sheet *sheet, struct error *err);
/* A row is its group's cells, then one call for each of `own`, then sheet_end_row. */
void sheet_add_group(struct sheet *sheet, const struct summary *summary, size_t group);
static inline void sheet_add_text(struct sheet *sheet, const char *text) {
    sheet->cells[sheet->filled++] = text_of(text);
}
/* NaN gives an empty cell. */
void sheet_add_number(struct sheet *sheet, double value);
void sheet_end_row(struct sheet *sheet);
/* The metric's name; for reading, with its unit. */
const char *sheet_metric_name(struct arena *arena, const struct sheet *sheet,
                              const struct summary_metric *metric);
/* Four significant digits, or the whole part if that has more; nothing for NaN. */
struct text sheet_rounded(double value, char space[NUMBER_SIZE]);

#endif
