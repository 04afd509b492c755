/* pattern.h: the POSIX extended patterns of a reading, matched against one line at a time. */
#ifndef QSWEEP_PATTERN_H
#define QSWEEP_PATTERN_H

#include "common/base/text.h"

/* Starts zeroed, and serves one thread. */
struct patterns {
    struct pattern **items;
    size_t count;
};

/* `groups` is how many it must have, or 0 if only whether it matches is wanted. `key` is for messages. */
int patterns_add(struct arena *arena, struct patterns *patterns, const char *key, const char *source,
                 size_t groups, struct error *err);
void patterns_free(struct patterns *patterns);

bool pattern_matches(struct pattern *pattern, struct text line);
/* A group of the last match, from 0. */
struct text pattern_group(const struct pattern *pattern, struct text line, size_t group);

#endif
