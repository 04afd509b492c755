/* classify_line.h: judges a line inside a table that is not plainly one of its rows. */
#ifndef QSWEEP_READERS_CLASSIFY_LINE_H
#define QSWEEP_READERS_CLASSIFY_LINE_H

#include "common/readers/layout.h"

enum stray {
    STRAY_ROW,
    STRAY_SHORT_ROW, /* whole, though its writer left out the last cells */
    STRAY_NOTHING,   /* a blank line or a comment */
    STRAY_LOG,
    STRAY_HEADER, /* the table's own, again */
    STRAY_UNITS,  /* likewise */
    STRAY_OTHER_TABLE,
    STRAY_RAGGED,
    STRAY_FAULT, /* the profile's `split` says which */
};

/* A table, as far as it has been read. */
struct table_shape {
    struct layout layout;
    size_t lead, width;           /* the columns are the cells from `lead` up to `width` */
    struct text *written, *units; /* as in the source, for each column; `units` may be NULL */
    struct text model_start;      /* the first cell of the model row */
    bool among_logs, after_header, after_gap;
    bool has_mixed_columns; /* a row had a word where the model has a number */
};

/* Fills `line`; for a row of an aligned table, also sets the separator that fits it. */
enum stray stray_judge(struct splitter *splitter, const struct table_shape *shape, uint64_t offset,
                       struct profile *line, char *separator);

#endif
