/* tagger.h: works out the values of the tag columns for one point or file after another. */
#ifndef QSWEEP_AGGREGATE_SELECT_TAGGER_H
#define QSWEEP_AGGREGATE_SELECT_TAGGER_H

#include "aggregate/select/tags.h"

/* For one thread. */
struct tagger {
    struct arena *arena;
    const struct tags *tags;
    struct text *values; /* one for each column, valid until the next call */

    struct point_columns known;
    const struct point_list *list; /* of the point at hand; NULL for a file */
    size_t *value_places;          /* for each of the list's names */
    size_t value_room;
    struct text *path_values;
};

struct tagger tagger_make(struct arena *arena, const struct tags *tags);
/* Sets all but what needs the record: the times, and the point's own facts. */
void tagger_take_point(struct tagger *tagger, const struct chosen_series *series, const struct entry *entry);
/* Adds those. The record lasts as long as the values are used. */
void tagger_take_record(struct tagger *tagger, const struct record *record);
/* Some columns that are not shown are left empty until they are asked for. This asks for the column at
 * `place`, from now on and for the point at hand. */
void tagger_want(struct tagger *tagger, size_t place);
/* False if the path does not match --path-tags. */
bool tagger_take_file(struct tagger *tagger, const char *path);

#endif
