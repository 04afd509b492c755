/* reader.h: the rows of the one table in a file or in a program's output. docs/results.md has the rules. */
#ifndef QSWEEP_READERS_READER_H
#define QSWEEP_READERS_READER_H

#include "common/readers/window.h"
#include "common/table/row.h"

struct table_reader_options {
    struct strings columns;  /* the names for a table with no header */
    bool among_logs;         /* the source is a program's output */
    struct strings expected; /* names that the header is likely to have */
};

/* Things that are no fault, but that a user may want to hear of. */
enum table_remark {
    REMARK_LOG_LINES,
    REMARK_BETWEEN_ROWS,
    REMARK_SHORT_ROWS,
    REMARK_UNENDED,
    REMARK_TOTAL,
    REMARK_COUNT
};

/* For one thread, and one source after another. Its users read these fields and write none. */
struct table_reader {
    struct strings columns;   /* no name is empty or stands twice */
    const struct text *units; /* from a units row, one for each column; or NULL */
    uint64_t header_serial;   /* stays the same from source to source only if `columns` and `units` do */
    uint64_t line;            /* of the last row or fault, from 1; 0 for a fault of the whole source */
    const char *fault;
    int failure; /* the errno, where the fault is that the source could not be read */
    /* For each column, the last line in which its decimal comma was made a point. */
    uint64_t *comma_lines;
    bool has_decimal_commas; /* in any column so far */
    struct {
        uint64_t count, first_line;
    } remarks[REMARK_COUNT];
    struct table_state *state;
};

enum table_step {
    TABLE_END,
    TABLE_ROW,
    TABLE_FAULT, /* something was left out, and `fault` says what; reading may go on */
};

struct table_reader *table_reader_new(struct arena *arena, struct table_reader_options options);
/* Finds the header. False, with `fault` set, if the source is not a table. */
bool table_reader_start(struct table_reader *reader, struct source source);
/* A row has one cell for each column. */
enum table_step table_reader_next(struct table_reader *reader, struct table_row *row);
void table_reader_free(struct table_reader *reader);

#endif
