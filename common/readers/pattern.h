/* pattern.h: the POSIX extended patterns of a reading, matched against one line at a time. */
#ifndef QSWEEP_READERS_PATTERN_H
#define QSWEEP_READERS_PATTERN_H

#include "common/readers/lines.h"

/* Starts zeroed, and serves one thread. */
struct patterns {
    struct pattern **items;
    size_t count;
};

/* `groups` is how many it must have, or 0 if only whether it matches is wanted. `key` is for messages. */
int patterns_add(struct arena *arena, struct patterns *patterns, const char *key, const char *source,
                 size_t groups, struct error *err);
/* Adds a pattern with no groups for each of `sources`. */
int patterns_add_tests(struct arena *arena, struct patterns *patterns, const char *key,
                       struct strings sources, struct error *err);
/* Adds a pattern with one group for each name, as `key`.NAME. */
int patterns_add_named(struct arena *arena, struct patterns *patterns, const char *key, struct strings names,
                       struct strings sources, struct error *err);
void patterns_free(struct patterns *patterns);

bool pattern_matches(struct pattern *pattern, struct text line);
/* Tries the line without its rank's label, and then with it. Sets `matched` to the one that matches. */
bool pattern_matches_line(struct pattern *pattern, const struct clean_line *line, struct text *matched);
/* True if one of the patterns matches in that way. */
bool patterns_match_line(const struct patterns *patterns, const struct clean_line *line);
/* A group of the last match, from 0. */
struct text pattern_group(const struct pattern *pattern, struct text line, size_t group);
/* True if a group of the last match took only part of a number, as ([0-9.]+) does of 9.5e-05. */
bool pattern_cuts_number(const struct pattern *pattern, struct text line);
/* For a line that does not match: true if it would, but for an exponent, a minus sign, or nan or inf in place
 * of a number. */
bool pattern_misses_number(struct pattern *pattern, struct text line);

#endif
