/* terminal_table.h: lays a small table out within the width of a terminal. */
#ifndef QSWEEP_AGGREGATE_VIEWS_TERMINAL_TABLE_H
#define QSWEEP_AGGREGATE_VIEWS_TERMINAL_TABLE_H

#include "common/base/text.h"

enum { TERMINAL_WIDTH = 100 };

struct terminal_column {
    const char *name;
    enum {
        TERMINAL_KEY,      /* it names the rows, so each block has it */
        TERMINAL_FOLLOWER, /* a key that gives way if there is no room and the other keys tell the rows apart
                            */
        TERMINAL_FIRST,    /* the first of some columns that stay side by side */
        TERMINAL_NEXT,
        TERMINAL_HIDDEN,
    } kind;
};

struct terminal_table {
    struct strings title; /* items, which share lines */
    struct terminal_column *columns;
    size_t column_count;
    const struct text *const *rows; /* each has a cell for each column */
    size_t row_count;
    bool has_sections; /* each value of the first column gets a table of its own */
};

/* Leaves out empty columns. What does not fit goes into further blocks below. `path` is NULL for stdout. */
int terminal_table_print(struct arena *arena, const struct terminal_table *table, const char *path,
                         struct error *err);

#endif
