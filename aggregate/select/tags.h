/* tags.h: the columns that stand before the results, and their values for one point or one file. */
#ifndef QSWEEP_AGGREGATE_SELECT_TAGS_H
#define QSWEEP_AGGREGATE_SELECT_TAGS_H

#include "aggregate/select/path_tags.h"
#include "aggregate/select/selection.h"
#include "common/gpu/listing.h"

enum role { ROLE_TAG, ROLE_PARAMETER, ROLE_RESOURCE, ROLE_KEY, ROLE_RESULT };

struct column {
    const char *name;
    enum role role;
    bool groups; /* summaries group by it unless told otherwise */
};

enum field {
    /* Every table of stores starts with these: */
    FIELD_SWEEP,
    FIELD_SITE,
    FIELD_PARTITION,
    FIELD_TOOLCHAIN,
    FIELD_LABEL,
    FIELD_REVISION,
    FIELD_HOST,
    FIELD_GPU,
    FIELD_JOB_ID,
    FIELD_REPEAT,
    /* --with adds these: */
    FIELD_SETUP,
    FIELD_NODE_LIST,
    FIELD_GPU_UUID,
    FIELD_GPU_MEMORY,
    FIELD_DRIVER,
    FIELD_CUDA,
    FIELD_COMPILER,
    FIELD_MODULES,
    FIELD_CPU,
    FIELD_START_TIME,
    FIELD_ELAPSED,
    /* The resources: */
    FIELD_NODES,
    FIELD_TASKS,
    FIELD_CPUS_PER_TASK,
    FIELD_GPUS,
    /* Of plain files: */
    FIELD_SOURCE,
    FIELD_COUNT,
};
extern const char *const field_names[FIELD_COUNT];

struct tags {
    struct column *columns;
    size_t shown; /* the others follow; --where, --by and --metric may name them all the same */
    size_t count;
    size_t places[FIELD_COUNT]; /* `count` for a field that these inputs do not have */
    struct path_pattern pattern;
    size_t *pattern_places;
    struct text *file_values; /* those that all plain files share */
};

/* The selection's series are loaded. */
int tags_make(struct arena *arena, const struct read_options *options, const struct inputs *inputs,
              const struct selection *selection, struct tags *tags, struct error *err);
/* The place of a shown column, or -1. */
long tags_find(const struct tags *tags, const char *name);
/* How many columns of a combined table stand before its results; 0 for any other table. */
size_t combined_tag_count(struct strings names);
/* True if these are the columns of a table that qsweep has made from stores. */
static inline bool columns_are_combined(struct strings names) {
    return combined_tag_count(names) > 0;
}

#endif
