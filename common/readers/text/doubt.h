/* doubt.h: a place at which text can be read in two ways, and the settings that settle it. */
#ifndef QSWEEP_READERS_DOUBT_H
#define QSWEEP_READERS_DOUBT_H

#include "common/readers/reader.h"
#include "common/readers/text/finder.h"

enum doubt_kind {
    NO_DOUBT,
    WHICH_TABLE, /* `line` may be the header, or shows that the header is not the first */
    WHICH_NAMES, /* `line` is the first row of a table with no header */
    WHETHER_ROW, /* `line` may be a row, and `other` is the first skipped line since the last one, if any */
    WHETHER_BROKEN, /* the same, for a line that is more likely a broken row */
    WHERE_END,      /* `line` may be a row, though it stands below `other`, the header of another table */
    WHICH_BLOCK,    /* `line` is a title that differs from `other` */
};

struct doubt {
    enum doubt_kind kind;
    struct line_place line, other;
    bool fits; /* the line has the table's shape */
};

/* Reading goes on below such a doubt. */
static inline bool is_about_a_line(struct doubt doubt) {
    return doubt.kind == WHETHER_ROW || doubt.kind == WHETHER_BROKEN;
}

struct text_reader;

/* Words the fault, and adds the settings with which the source has been read without doubt. Returns
 * TABLE_FAULT. */
enum table_step text_reader_doubt(struct text_reader *reader, struct doubt doubt, const char *format, ...)
    PRINTF_LIKE(3);
/* Frees what that has kept for the next source. */
void text_reader_drop_offers(struct text_reader *reader);

#endif
