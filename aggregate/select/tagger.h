/* tagger.h: works out the values of the tag columns for one point or file after another. */
#ifndef QSWEEP_AGGREGATE_SELECT_TAGGER_H
#define QSWEEP_AGGREGATE_SELECT_TAGGER_H

#include "aggregate/select/tags.h"

/* For one thread. */
struct tagger {
    struct arena *arena;
    const struct tags *tags;
    struct text *values;   /* one for each column, valid until the next call */
    bool wants_start_time; /* it costs more than the others, so it is left out unless shown or wanted */
    /* What the values were last made from: */
    const struct chosen_series *series;
    const struct point_list *list;
    size_t *value_places;
    const struct facts *facts;
    uint64_t gpu_count, start_us;
    struct id_map gpu_ids;
    struct gpu_identity *gpus;
    size_t known_gpus;
    struct text *path_values;
    char start_time[32], elapsed[32];
};

struct tagger tagger_make(struct arena *arena, const struct tags *tags);
/* Sets all but the two times, which need the record. Without a record, host, gpu and job_id are empty. */
void tagger_take_point(struct tagger *tagger, const struct chosen_series *series, const struct entry *entry);
void tagger_take_times(struct tagger *tagger, const struct record *record);
/* From now on, and for the point at hand. */
void tagger_want_start_time(struct tagger *tagger);
/* False if the path does not match --path-tags. */
bool tagger_take_file(struct tagger *tagger, const char *path);
/* Such as "bytes=1024 block=128 repeat=2". */
const char *point_name(struct arena *arena, const struct entry *entry);

#endif
