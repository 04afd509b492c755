/* sources.h: the files that a sweep's `sources` name, as they will lie in $SRC. */
#ifndef QSWEEP_POINTS_SOURCES_H
#define QSWEEP_POINTS_SOURCES_H

#include "common/base/text.h"

struct source_file {
    const char *name, *path;
    uint64_t content_hash;
    bool executable;
    unsigned withheld; /* the permissions that its copy must not get */
    int64_t modified_ns;
    /* The age to give its copy, for make. Copies keep the files' order, but not their times, which a scratch
     * disk would purge. Compiled files are the oldest, so that no build takes them for its own. */
    size_t age_s;
};

struct sources {
    struct source_file *files; /* sorted by name */
    size_t count;
};

/* `listed` are relative to the sweep file. What cannot be read is a mistake. */
int sources_collect(struct arena *arena, const char *sweep_file, struct strings listed,
                    struct sources *sources, struct error *err);
/* Reads a `struct source_file` again, and fails if it has changed since it was hashed. */
int source_load(struct arena *arena, const void *source, struct text *content, struct error *err);

#endif
