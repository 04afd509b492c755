/* reading.h: a sweep's rules for turning a point's raw output into rows. */
#ifndef QSWEEP_READERS_READING_H
#define QSWEEP_READERS_READING_H

#include "common/base/text.h"

struct reading {
    const char *results; /* "stdout", the name of a file, or "" */
    /* With `row_pattern`, a row per matching line and a name per group. Without it, one row, and a name
     * per pattern. They read the `results` file if there is one, otherwise stdout. */
    const char *row_pattern; /* or "" */
    struct strings extract_names, extract_patterns;
    struct strings expect, reject; /* matched against each line of stdout and stderr */
    struct strings keys;
    struct strings metrics, metric_directions; /* "higher" or "lower" */
    const char *work;                          /* the column that a point's work is proportional to, or "" */
};

/* A member's name in plans, and in what lua/sweep/reading.lua returns. The array ends in a zeroed row. */
struct reading_key {
    const char *name;
    size_t offset;
    bool is_list; /* a struct strings; otherwise a string */
};
extern const struct reading_key reading_keys[];

/* False for a reading from a damaged plan, whose lists do not pair up. */
bool reading_is_whole(const struct reading *reading);

#endif
