/* rank.h: weighs one line, under one separator, as the start of a table. */
#ifndef QSWEEP_READERS_RANK_H
#define QSWEEP_READERS_RANK_H

#include "common/readers/layout.h"

/* How sure it is that a line starts the table, best first. The first line of the best rank wins. */
enum rank {
    RANK_CERTAIN,   /* names above numbers, with separators that prose does not use */
    RANK_LIKELY,    /* the same with ", ", in a comment, or with numbers among the names */
    RANK_DELIMITED, /* rows with no header, rows with no number, or a header above ragged rows */
    RANK_ALIGNED,
    RANK_SHORT_ALIGNED,
    RANK_PROSE_LIKE,
    RANK_ONE_COLUMN,
    RANK_ONE_LINE,
    RANK_NONE,
};

/* `layout` has its separator and the line's profile as `header`. Looks at the lines below, and fills in
 * whether that is a header, the units and the model. */
enum rank rank_layout(struct splitter *splitter, struct layout_hints hints, struct layout *layout);

#endif
