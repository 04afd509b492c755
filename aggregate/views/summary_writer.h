/* summary_writer.h: prints a table whose rows start with the columns of a summary's group. The formats for
 * reading are shortened and rounded; the others are whole and exact. */
#ifndef QSWEEP_AGGREGATE_VIEWS_SUMMARY_WRITER_H
#define QSWEEP_AGGREGATE_VIEWS_SUMMARY_WRITER_H

#include "aggregate/stats/levels.h"
#include "aggregate/stats/summary.h"
#include "common/table/number.h"

/* Where an answer goes, and in which order. */
struct answer_target {
    struct table_target table;
    const char *sort; /* COLUMN, or -COLUMN for the largest first; or NULL */
    size_t threads;   /* that may write it; 0 for the usual number */
};

static inline bool answer_is_for_terminal(struct answer_target target) {
    return same(table_target_format(target.table), "table");
}
/* A terminal and a printed page are narrow, so they get no details and no empty columns. */
static inline bool answer_is_narrow(struct answer_target target) {
    return answer_is_for_terminal(target) || same(table_target_format(target.table), "latex");
}
/* The column of --sort, or NULL. */
static inline const char *answer_sort_column(struct answer_target target) {
    return target.sort && *target.sort == '-' ? target.sort + 1 : target.sort;
}

struct summary_writer_plan {
    const struct summary_column *columns;
    size_t column_count;
    const bool *is_left_out; /* for each of those, or NULL */
    bool lifts;              /* columns with one value may go into a line above, or go if that is empty */
    struct strings own;      /* the names that follow; a group column of such a name becomes group_NAME */
    bool gives_sort_keys;    /* the caller knows the column of --sort, and calls summary_writer_sort_by */
    /* Where the answer is narrow: */
    size_t own_keys;        /* so many of `own` help to name the row */
    size_t run_length;      /* the others may be parted after so many; 0 for never */
    struct strings details; /* these are not shown */
    const char *legend;     /* optional */
};

struct summary_writer {
    bool is_for_reading;
    struct summary_writer_state *state;
};

/* The plan is borrowed until the writer is closed. */
int summary_writer_open(struct arena *arena, struct answer_target target,
                        const struct summary_writer_plan *plan, struct summary_writer *writer,
                        struct error *err);
/* A row is its group's cells, then one call for each of `own`, then summary_writer_end_row. */
void summary_writer_add_group(struct summary_writer *writer, const struct summary *summary, size_t group);
void summary_writer_add_text(struct summary_writer *writer, const char *text);
/* NaN gives an empty cell. */
void summary_writer_add_number(struct summary_writer *writer, double value);
void summary_writer_sort_by(struct summary_writer *writer, double value);
void summary_writer_end_row(struct summary_writer *writer);
/* Calls `add` for each number below `count`, on up to `threads` threads (0 for the usual number), each with a
 * writer of its own. The rows come out in the order of the numbers. */
typedef void row_adder(const void *context, struct summary_writer *writer, size_t number);
void summary_writer_add_rows(struct summary_writer *writer, size_t count, size_t threads, row_adder *add,
                             const void *context);
int summary_writer_close(struct summary_writer *writer, struct error *err);

/* The metric's name; for reading, with its unit. */
const char *summary_writer_metric_name(struct arena *arena, const struct summary_writer *writer,
                                       const struct summary_metric *metric);
/* Four significant digits, or the whole part if that has more; nothing for NaN. */
struct text summary_writer_rounded(double value, char space[NUMBER_SIZE]);

#endif
