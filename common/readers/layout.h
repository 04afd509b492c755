/* layout.h: finds the table among a source's titles, comments and log lines, and its separator. */
#ifndef QSWEEP_READERS_LAYOUT_H
#define QSWEEP_READERS_LAYOUT_H

#include "common/readers/profile.h"

struct layout {
    char separator;
    bool has_header, has_units;
    struct profile header, units; /* without a header, `header` is the first row too */
    struct profile model;         /* a first row, which later lines are held against; zeroed if none */
    uint64_t line;                /* of the header, from 1 */
    uint64_t skipped;             /* lines with content above it */
    bool below_rows;              /* some of those look like rows */
};

struct layout_hints {
    size_t column_count;     /* the number of names given for a table with no header, or 0 */
    bool among_logs;         /* so a few lone words are not a table of one column */
    struct strings expected; /* a header with one of these names wins over one with none */
};

/* The last header that was found, since most sources repeat it. It saves time and changes no result.
 * Starts as {{arena}}. */
struct layout_memory {
    struct buffer line;
    char separator;
    struct profile profile;
};

/* The cells of the header, which in a comment start at its first word. False if it cannot be split. */
bool layout_split_header(struct splitter *splitter, const struct layout *layout, struct table_row *row);
/* Returns why there is no table, or NULL. */
const char *layout_find(struct splitter *splitter, struct layout_memory *memory, struct layout_hints hints,
                        struct layout *layout);

#endif
