/* path_tags.h: a pattern such as {host}/{job}.csv, which takes tags from the end of a file's path. */
#ifndef QSWEEP_AGGREGATE_SELECT_PATH_TAGS_H
#define QSWEEP_AGGREGATE_SELECT_PATH_TAGS_H

#include "common/base/text.h"

struct path_pattern {
    const char *typed;
    struct strings names;
    size_t depth; /* how many parts of a path it covers */
};

int path_pattern_parse(struct arena *arena, const char *typed, struct path_pattern *pattern,
                       struct error *err);
/* Fills a value for each name, pointing into `path`. An earlier name takes as little as it can. */
bool path_pattern_match(const struct path_pattern *pattern, const char *path, struct text *values);

#endif
