/* summary_writer.h: prints a table whose rows start with the columns of a summary's group. The `table` format
 * is for reading, and is shortened and rounded; the others are whole and exact. */
#ifndef QSWEEP_AGGREGATE_VIEWS_SUMMARY_WRITER_H
#define QSWEEP_AGGREGATE_VIEWS_SUMMARY_WRITER_H

#include "aggregate/stats/summary.h"
#include "common/table/number.h"

struct summary_writer {
    struct table_writer *writer;
    bool is_for_reading;
    size_t *columns, column_count; /* the group columns that are shown */
    struct text *cells;
    char (*spaces)[NUMBER_SIZE];
    size_t filled;
};

struct summary_writer_plan {
    const struct summary_column *columns;
    size_t column_count;
    const bool *is_left_out; /* for each of those, or NULL */
    bool lifts;              /* columns with one value may go into a line above, or go if that is empty */
    struct strings own;      /* the names that follow; a group column of such a name becomes group_NAME */
};

int summary_writer_open(struct arena *arena, struct table_target target,
                        const struct summary_writer_plan *plan, struct summary_writer *sheet,
                        struct error *err);
/* A row is its group's cells, then one call for each of `own`, then summary_writer_end_row. */
void summary_writer_add_group(struct summary_writer *sheet, const struct summary *summary, size_t group);
static inline void summary_writer_add_text(struct summary_writer *sheet, const char *text) {
    sheet->cells[sheet->filled++] = text_of(text);
}
/* NaN gives an empty cell. */
void summary_writer_add_number(struct summary_writer *sheet, double value);
void summary_writer_end_row(struct summary_writer *sheet);
/* The metric's name; for reading, with its unit. */
const char *summary_writer_metric_name(struct arena *arena, const struct summary_writer *sheet,
                                       const struct summary_metric *metric);
/* Four significant digits, or the whole part if that has more; nothing for NaN. */
struct text summary_writer_rounded(double value, char space[NUMBER_SIZE]);

#endif
