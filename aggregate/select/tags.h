/* tags.h: the columns that stand before the results, and their values for one point or one file. */
#ifndef QSWEEP_AGGREGATE_SELECT_TAGS_H
#define QSWEEP_AGGREGATE_SELECT_TAGS_H

#include "aggregate/select/path_tags.h"
#include "aggregate/select/selection.h"
#include "common/gpu/listing.h"
#include "common/store/columns.h"

struct column {
    const char *name;
    enum role role;
    bool groups;     /* summaries group by it unless told otherwise */
    bool is_derived; /* a value that every sweep which has it derives from its parameters */
};

struct tags {
    struct column *columns;
    size_t shown; /* the others follow; --where, --by and --metric may name them all the same */
    size_t count;
    size_t places[FIELD_COUNT]; /* `count` for a field that these inputs do not have */
    bool is_monitored;          /* a job has run with `monitor` */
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
