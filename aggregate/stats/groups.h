/* groups.h: one thread's groups of rows, each with the values of its metrics and nothing else. */
#ifndef QSWEEP_AGGREGATE_STATS_GROUPS_H
#define QSWEEP_AGGREGATE_STATS_GROUPS_H

#include "aggregate/scan/cursor.h"
#include "aggregate/stats/values.h"
#include "common/base/byte_masks.h"

#define NO_PART UINT32_MAX

/* Tables with other metrics make other groups, which merge.h joins. So no group has room for a metric that
 * it lacks. */
struct group {
    struct values *values; /* for each metric of its set */
    uint32_t first_part, last_part;
    uint32_t metric_set, key_length;
    _Alignas(8) char key[];
};

/* Where the cells of a key are neighbours, they are compared with the last row's in one piece. */
struct key_span {
    size_t first, end; /* the columns; both 0 if they are no neighbours */
    size_t length;
    uint32_t mask; /* a bit for each byte that counts; 0 if there is nothing to compare with */
    char bytes[2 * STEP];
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
    struct group_column *columns; /* for each of `by` */
    size_t *cells, cell_count;    /* the places in a row of the columns that are no tags */
    struct buffer key;            /* its length is that of the tags' part, which stays from row to row */

    uint64_t tags_hash, shape;
    struct group *last;
    struct key_span span; /* of its row */
};

/* Call it for each part, before its rows. */
void groups_enter(struct groups *groups, struct cursor *cursor, uint32_t metric_set);
struct group *groups_find_by_key(struct groups *groups, const struct table_row *row);
/* A new group has NO_PART for its parts, and no values. */
static inline struct group *groups_find(struct groups *groups, const struct table_row *row) {
    const struct key_span *span = &groups->span;
    if (span->mask && !row->cells) {
        size_t start = row->starts[span->first], length = row->starts[span->end] - start - 1;
        const char *bytes = row->data + start;
        uint32_t equal = mask_of((step_bytes)(step_at(bytes) == step_at(span->bytes))) |
                         mask_of((step_bytes)(step_at(bytes + STEP) == step_at(span->bytes + STEP))) << STEP;
        if (!((length ^ span->length) | (span->mask & ~equal))) return groups->last;
    }
    /* A copy of what it needs, so that the caller's row can stay in registers. */
    const struct table_row copy = {
        .data = row->data, .starts = row->starts, .cells = row->cells, .length = row->length};
    return groups_find_by_key(groups, &copy);
}
/* Fills a cell for each of `by`. */
void group_cells(const struct groups *groups, const struct group *group, struct text *cells);
/* Frees what only groups_find needs. */
void groups_seal(struct groups *groups);
/* Frees the groups, but not their values, which live in `arena`. */
void groups_release(struct groups *groups);

#endif
