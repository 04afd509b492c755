/* groups.h: one thread's groups of rows, each with the values of its metrics and nothing else. */
#ifndef QSWEEP_AGGREGATE_STATS_GROUPS_H
#define QSWEEP_AGGREGATE_STATS_GROUPS_H

#include "aggregate/scan/cursor.h"

/* Memory for millions of small things, taken from an arena in pieces that grow. Starts as {arena}. */
struct slab {
    struct arena *arena;
    char *next;
    size_t left, piece_size;
};
/* Zeroed. `size` is a multiple of 8. */
void *slab_take(struct slab *slab, size_t size);

/* Values never move once they are added. Starts zeroed. */
struct values {
    double *next, *end;
    struct value_chunk *last;
    bool is_measured; /* a row of the group had this metric's column, if only an empty cell */
};

void values_grow(struct slab *slab, struct values *values);
static inline double *values_add(struct slab *slab, struct values *values, double value) {
    if (values->next == values->end) values_grow(slab, values);
    *values->next = value;
    return values->next++;
}
/* Appends them, as doubles. */
void values_gather(const struct values *values, struct buffer *all);

struct group {
    struct values *values; /* by the thread's own numbering of metrics */
    size_t first_part, last_part;
    uint32_t value_count, key_length;
    _Alignas(8) char key[];
};

/* Starts as {arena, names of the columns to group by}, and ends with groups_release. */
struct groups {
    struct arena *arena;
    struct strings by;
    struct group **list;
    size_t count;

    struct slab slab; /* of the values */
    struct slab key_slab;
    struct arena key_arena, slot_arena;
    struct group_slot *slots;
    size_t slot_count;
    struct binding *bindings;
    size_t *cells, cell_count; /* the places in a row of the columns that are no tags */
    struct buffer key;         /* its length is that of the tags' part, which stays from row to row */

    uint64_t tags_hash, shape;
    struct group *last;
};

/* Call it for each part, before its rows. */
void groups_enter(struct groups *groups, struct cursor *cursor);
/* A new group has SIZE_MAX for its parts, and no values. */
struct group *groups_find(struct groups *groups, const struct table_row *row);
/* Fills a cell for each of `by`. */
void group_cells(const struct group *group, size_t column_count, struct text *cells);
/* Frees what only groups_find needs. */
void groups_seal(struct groups *groups);
/* Frees the groups, but not their values, which live in `arena`. */
void groups_release(struct groups *groups);

#endif
