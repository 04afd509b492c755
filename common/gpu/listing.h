/* listing.h: the GPUs in the output of nvidia-smi or deviceQuery. */
#ifndef QSWEEP_GPU_LISTING_H
#define QSWEEP_GPU_LISTING_H

#include "common/base/text.h"

/* Each is "" where the listing does not tell. */
struct gpu_identity {
    const char *name, *uuid, *memory_mib, *driver;
};

/* The cards that a job used: the first `count` of `visible`, which is its CUDA_VISIBLE_DEVICES or NULL
 * where that was unset. Differing values are joined by "+", and the name is "unknown" if it cannot be
 * told. A `count` of 0 means all of them. "any" is for a job that picked its own. */
struct gpu_identity gpu_identify(struct arena *arena, struct text listing, const char *visible, size_t count);

/* The same for all the cards in a saved listing; fails, naming the cause, if it shows none. */
int gpu_identify_file(struct arena *arena, const char *path, struct gpu_identity *identity,
                      struct error *err);

#endif
