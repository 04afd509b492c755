/* aligned.h: tables whose cells stand between blanks, cut by their places under the header or by count. */
#ifndef QSWEEP_READERS_ALIGNED_H
#define QSWEEP_READERS_ALIGNED_H

#include "common/table/row.h"

/* Some text and where it stands on the screen. */
struct span {
    struct text text;
    uint32_t left, right;
    uint32_t first_right; /* of its first word, which is the number of "12 ns" */
    bool is_number;
};

/* Starts as {arena}. */
struct spans {
    struct arena *arena;
    struct span *items;
    size_t count, capacity;
};

struct words {
    struct spans spans;
    size_t numbers;
    bool has_wide_gap;
    bool has_colon;  /* after a label, as in "name: 5"; one by itself is not among the spans */
    bool has_equals; /* by itself */
};

/* The first `ignored` bytes count as blanks. */
void words_split(struct words *words, struct text line, size_t ignored);

/* How well a line fits the columns, worst first. */
enum fit {
    FIT_NONE,
    FIT_WORDS,   /* only if units count as cells */
    FIT_GAPPED,  /* each cell is in line with its column, and some are blank */
    FIT_COUNTED, /* it has as many cells as there are columns */
    FIT_PLACED,  /* each column has a cell that is in line with it */
};

/* Starts with the arena in each member. */
struct aligned_columns {
    struct spans names; /* the first may be empty, above the names of rows */
    struct spans model; /* the cells of a first row; or none */
};

/* Leaves a span for each column in `cells`, unless it returns FIT_NONE. */
enum fit aligned_cut(const struct aligned_columns *columns, const struct words *line, struct spans *cells);

/* A bit for each of the first 64 columns in which a number of the line stands right below the first row's. */
uint64_t aligned_numbers_in_line(const struct aligned_columns *columns, const struct words *line);

/* Finds the columns in which a header and a first row agree. `rule` is the ruled line below the header, or
 * NULL. The columns borrow the header's text. */
enum fit aligned_find_columns(struct aligned_columns *columns, const struct words *header,
                              const struct words *rule, const struct words *row, struct spans *cells);
/* True if each cell of the first row stands below some part of its name. */
bool aligned_model_is_under_names(const struct aligned_columns *columns);
/* For a table with no header. */
void aligned_columns_of_row(struct aligned_columns *columns, const struct words *row, size_t wanted);
void spans_copy(struct spans *to, const struct spans *from);
/* Lists the spans in `cells`, which has room for MOST_COLUMNS. */
struct table_row spans_as_row(const struct spans *spans, struct text *cells);

#endif
