/* space.h: a sweep's combinations as numbers, so that some can be chosen without listing them all.
 * A number counts through the axes, the last one fastest, from 0. */
#ifndef QSWEEP_POINTS_SPACE_H
#define QSWEEP_POINTS_SPACE_H

#include "common/store/ledger.h"
#include "runner/config/config_value.h"

struct space {
    uint64_t *lengths; /* of its axes */
    size_t axis_count;
    uint64_t size;
    bool has_where;
};

/* Starts zeroed. */
struct numbers {
    uint64_t *items;
    size_t count;
};

#define NO_NUMBER UINT64_MAX

struct space space_of(struct arena *arena, const struct config_value *lengths, bool has_where);
/* Fills in the combination's position on each axis. */
void space_steps(const struct space *space, uint64_t number, uint64_t *steps);
/* Takes out those that `where` does not keep. */
int space_filter(const struct space *space, struct numbers *numbers, struct error *err);

struct draw {
    uint64_t seed;
    size_t wanted;
    size_t enough; /* with this many, it stops early where `where` keeps few */
};

/* Combinations that `where` keeps, in an order that only the seed decides, so a larger draw starts with the
 * same ones. There are fewer than wanted if the space has no more, or they are too rare to find. */
int space_draw(struct arena *arena, const struct space *space, struct draw draw, struct numbers *drawn,
               struct error *err);
/* The number of each entry's combination, or NO_NUMBER where the space does not have it. */
int space_locate(struct arena *arena, const struct entry *const *entries, size_t count,
                 struct numbers *numbers, struct error *err);

struct strings numbers_as_text(struct arena *arena, struct numbers numbers);
/* Well-mixed bits that depend only on the two. */
uint64_t mix_bits(uint64_t a, uint64_t b);

#endif
