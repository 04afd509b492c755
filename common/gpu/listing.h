/* listing.h: which of a listing's GPUs a process sees. */
#ifndef QSWEEP_GPU_LISTING_H
#define QSWEEP_GPU_LISTING_H

#include "common/gpu/cards.h"

/* Each is "" where the listing does not tell. */
struct gpu_identity {
    const char *name, *uuid, *memory_mib, *driver;
};

/* The cards that a job used: the first `count` of `visible`, which is the maker's variable, or NULL
 * where that was unset. Differing values are joined by "+", and the name is "unknown" if it cannot be
 * told. A `count` of 0 means all of them. "any" is for a job that picked its own. */
struct gpu_identity gpu_identify(struct arena *arena, struct text listing, const char *visible, size_t count);

struct gpu_visible {
    size_t count;
    const struct gpu_card *first; /* NULL if there is none */
    long memory_mib;              /* of the first, which may be a slice */
};

/* What `visible`, as above, leaves of the cards. */
struct gpu_visible gpu_count_visible(struct arena *arena, const struct gpu_cards *cards, const char *visible);

/* The identity of all the cards in a saved listing; fails, naming the cause, if it shows none. */
int gpu_identify_file(struct arena *arena, const char *path, struct gpu_identity *identity,
                      struct error *err);

#endif
