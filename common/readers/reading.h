/* reading.h: the rules for turning raw output into rows, from a sweep's keys or from options. */
#ifndef QSWEEP_READERS_READING_H
#define QSWEEP_READERS_READING_H

#include "common/base/text.h"

/* Raise this when some output would be accepted or refused differently, so that no cached verdict is used. */
enum { READING_RULES = 2 };

/* A string that is not set is "", or NULL from `layout_start` on. */
struct reading {
    const char *results; /* "stdout", or the name or pattern of files */
    /* With `row_pattern`, a row per matching line and a name per group. Without it, one row, and a name
     * per pattern. They read the `results` file if there is one, otherwise stdout. */
    const char *row_pattern;
    struct strings extract_names, extract_patterns;
    struct strings expect, reject; /* matched against each line of stdout and stderr */
    struct strings keys;
    struct strings metrics, metric_directions; /* "higher" or "lower" */
    const char *work;                          /* the column that a point's work is proportional to */

    const char *layout_start, *layout_stop;
    const char *layout_separator; /* one character, "tab" or "spaces" */
    const char *layout_decimal;   /* "." or "," */
    const char *layout_rows;      /* a dotted path in JSON; "." for the top */
    struct strings layout_skip, layout_columns;
    struct strings context_names, context_patterns;
    struct strings unit_names, unit_values;
    struct strings reduce_names, reduce_ways;
    struct strings compute_names, compute_expressions;
};

static inline bool is_set(const char *setting) {
    return setting && *setting;
}

/* A member's name in plans, and in what lua/sweep/reading.lua returns. The array ends in a zeroed row. */
struct reading_key {
    const char *name;
    size_t offset;
    bool is_list; /* a struct strings; otherwise a string */
};
extern const struct reading_key reading_keys[];

/* False for a reading from a damaged plan, whose lists do not pair up. */
bool reading_is_whole(const struct reading *reading);
/* True if `results` may match several files. */
bool reading_has_file_pattern(const struct reading *reading);

#endif
