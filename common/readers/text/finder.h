/* finder.h: finds a table in text. It is fed line after line, and pairs a line of numbers with a line of
 * names above it that has the same shape. */
#ifndef QSWEEP_READERS_FINDER_H
#define QSWEEP_READERS_FINDER_H

#include "common/readers/pattern.h"
#include "common/readers/text/cutter.h"

/* Where a line is. A `number` of 0 means that there is none. */
struct line_place {
    uint64_t offset, number;
};

static inline struct line_place line_place_of(const struct clean_line *line) {
    return (struct line_place){line->offset, line->number};
}

struct layout {
    char separator;
    struct line_place header;
    struct line_place upper; /* names that span those of the header */
    struct line_place units, rule;
    struct line_place model; /* a first row */
    struct line_place rival; /* a later line that may be the header instead */
    struct line_place rows_above;
    size_t count;     /* of the model's cells */
    bool is_wide;     /* aligned, with cells that are in line with the header and wider gaps than one blank */
    bool after_blank; /* the header stands below a blank or ruled line */
    bool is_comment;  /* the header is one */
    bool keeps_label; /* the model starts like a rank's label, but that is its first cell */
};

/* What the finder is told about the header. Zeroed means nothing. */
struct finder_hints {
    const struct patterns *start; /* it matches these */
    struct strings expected;      /* it has one of these names */
    char separator;
    size_t column_count; /* of the names that were given for a table with no header */
    bool among_logs;
};

struct finder;

struct finder *finder_new(struct arena *arena, struct cutter *cutter);
void finder_start(struct finder *finder, struct finder_hints hints);
/* True, with `layout` filled, if the line is a first row. */
bool finder_feed(struct finder *finder, struct clean_line *line, struct layout *layout);
/* False while it follows rows that may look like the lines of a log. */
bool finder_needs_no_logs(const struct finder *finder);
/* In place of finder_feed, for lines that are known to be neither a header nor a row. */
void finder_pass(struct finder *finder, uint64_t lines);
/* True if further lines would not change what finder_conclude gives. */
bool finder_has_seen_enough(const struct finder *finder);
/* After the last line, for tables that show themselves less clearly: of one row, one column, text only, or
 * with no header. False if there is none. */
bool finder_conclude(const struct finder *finder, struct layout *layout);
/* True if the last line was the only row so far of such a table, below a header. */
bool finder_has_just_met(const struct finder *finder, const struct clean_line *line, struct layout *layout);

bool finder_hints_allow(const struct finder_hints *hints, const struct clean_line *line);

#endif
