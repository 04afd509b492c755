/* judge.h: what a line below a table's header is. A line with the table's shape is a row, a line that cannot
 * be one is skipped, and the rest is in doubt. */
#ifndef QSWEEP_READERS_JUDGE_H
#define QSWEEP_READERS_JUDGE_H

#include "common/readers/text/table.h"

enum judgement {
    IS_ROW,
    IS_SHORT_ROW, /* whole, though its writer left out the last cells */
    IS_NO_ROW,
    IS_RAGGED,
    IS_OTHER_HEADER,
    IS_IN_DOUBT,
};

/* A message with no line end takes the next row into its line. */
#define ROW_BEHIND_MESSAGE "other text stands before it"

struct ruling {
    enum judgement judgement;
    const char *why;
};

/* What stands round the line. */
struct surroundings {
    bool is_csv;      /* the whole file is valid CSV */
    bool is_declared; /* the user has given the separator, so that the shape alone decides */
    bool after_header, after_blank, after_skipped;
    bool had_gap; /* the last row stood below a blank line too */

    bool had_loose_row;   /* an earlier row was not in line with the header */
    uint64_t rows;        /* since the header */
    struct profile below; /* of the next line with content, if it fits; else zeroed */
};

/* True if the line is a row whatever stands round it, so that judge_line is not needed. */
bool is_plain_row(const struct text_table *table, const struct cut *cut, enum fit fit);
/* True for a name and whole numbers, set apart from the rows above. The line below has to settle it. */
bool may_head_matrix(const struct text_table *table, const struct cut *cut,
                     const struct surroundings *around);
struct ruling judge_line(const struct text_table *table, const struct clean_line *line, const struct cut *cut,
                         enum fit fit, const struct surroundings *around);

#endif
