/* levels.h: the distinct values of a column, in natural order, and rows sorted by such columns. */
#ifndef QSWEEP_AGGREGATE_STATS_LEVELS_H
#define QSWEEP_AGGREGATE_STATS_LEVELS_H

#include "common/base/id_map.h"
#include "common/base/text.h"

enum { RECENT_LEVELS = 1021 };

/* Starts as {.ids = {arena}}. */
struct levels {
    struct id_map ids;
    struct strings values;
    struct text last;
    uint32_t last_position;
    uint32_t recent[RECENT_LEVELS];
};

/* The value's position, counting up from 0 in order of first appearance. The value is copied to `arena`. */
uint32_t levels_add(struct arena *arena, struct levels *levels, struct text value);
/* Sorts the values: empty, then numbers by size, then text with its digits as numbers. Returns each old
 * position's new one. */
uint32_t *levels_sort(struct arena *scratch, struct levels *levels);
/* The number by which a value is sorted, if it has one: 2 kB gives 2000. */
bool level_size(const char *value, double *size);

/* The same order, for one value against another. */
struct sort_key {
    enum { SORTS_AS_EMPTY, SORTS_AS_NUMBER, SORTS_AS_TEXT } kind;
    double size;
    const char *text;
};
struct sort_key sort_key_of(const char *value);
int sort_key_compare(const struct sort_key *left, const struct sort_key *right);

/* The order of `count` rows by the chosen columns, the first one first. Row i has positions[i * width +
 * column], which is below level_counts[column]. Equal rows keep their order. */
struct ranking {
    const uint32_t *positions;
    size_t count, width;
    const size_t *level_counts; /* 0 or 1 leaves a column out */
};
uint32_t *ranking_sort(struct arena *arena, struct ranking ranking);
/* True if two rows are the same in the chosen columns. */
bool ranking_ties(struct ranking ranking, size_t a, size_t b);
/* Numbers the distinct rows of a ranking, in its order, and returns how many there are. */
size_t ranking_number(struct ranking ranking, uint32_t *numbers);

#endif
