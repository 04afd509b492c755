/* fold.h: one value from many cells, in one of the ways that `reduce` names. */
#ifndef QSWEEP_READERS_FOLD_H
#define QSWEEP_READERS_FOLD_H

#include "common/readers/reading.h"
#include "common/table/number.h"

enum way { WAY_NONE, WAY_MIN, WAY_MAX, WAY_SUM, WAY_MEAN, WAY_MEDIAN, WAY_FIRST, WAY_LAST };

/* How the reading reduces a column. */
enum way way_of(const struct reading *reading, const char *column);
/* A mistake unless each of the reading's ways is known. */
int ways_check(const struct reading *reading, struct error *err);

/* Starts as fold_make gives it. */
struct fold {
    enum way way;
    struct buffer kept;   /* the cell that stands for all so far; the last one for WAY_NONE */
    struct buffer unit;   /* of the first number */
    struct buffer values; /* for the median */
    double total, lost;   /* the latter is what adding has rounded away */
    double extreme;
    size_t count, numbers;
    bool varies;  /* two cells have differed */
    bool has_gap; /* a value was missing, so that nothing is known of all of them */
};

struct fold fold_make(struct arena *arena, enum way way);
void fold_clear(struct fold *fold);
/* Returns what is wrong with the cell, or NULL. */
const char *fold_add(struct fold *fold, struct text cell);
/* Valid until the fold's next use. */
struct text fold_result(struct fold *fold);

#endif
