/* digest_cache.h: the digests of files that have had their last word, so that they are not opened again.
 * A cache may be lost at any time. Nothing that decides what to run is taken from a saved one. */
#ifndef QSWEEP_STORE_DIGEST_CACHE_H
#define QSWEEP_STORE_DIGEST_CACHE_H

#include "common/base/id_map.h"
#include "common/store/digest.h"

/* Starts zeroed. */
struct digest_cache {
    struct arena arena;
    struct id_map keys;
    struct cached_digest *items;
    size_t added;        /* since it was loaded */
    struct buffer draft; /* reused for each digest that is put */
};

/* `key` stands for the file and for the reading that judged it. False if it is not there. */
bool digest_cache_get(struct arena *arena, struct digest_cache *cache, uint64_t key, struct digest *digest);
/* Does nothing for a file that may still grow. */
void digest_cache_put(struct digest_cache *cache, uint64_t key, const struct digest *digest);

/* Neither fails: a store may be read-only, and a file that is not whole is passed over. `version` names the
 * program, since another one may judge output otherwise. */
void digest_cache_load(struct digest_cache *cache, const char *path, const char *version);
/* Saves those that were used, unless so few are new that reading them costs no more. */
void digest_cache_save(struct digest_cache *cache, const char *path, const char *version);

#endif
