/* digest_cache.h: the digests of files that have had their last word, so that they are not opened again.
 * A cache may be lost at any time. Nothing that decides what to run is taken from a saved one. */
#ifndef QSWEEP_STORE_DIGEST_CACHE_H
#define QSWEEP_STORE_DIGEST_CACHE_H

#include "common/base/id_map.h"
#include "common/store/digest.h"

/* Starts zeroed. */
struct digest_cache {
    bool has_sizes; /* set it for digests that also say how much disk space their files take */
    bool is_brief;  /* set it for digests with no facts but `plan` and `job_id` */
    struct arena arena;
    struct id_map keys;
    struct cached_digest *items;
    struct text *drafts; /* those that are not among the items yet */
    size_t draft_count;
    size_t added; /* digests, since it was loaded */
};

/* New digests, as one thread collects them. Starts zeroed. */
struct digest_draft {
    struct arena arena;
    struct buffer items, last;
    size_t count;
};

/* `key` stands for the file and for the reading that judged it. Does nothing for a file that may still grow.
 */
void digest_draft_add(struct digest_draft *draft, uint64_t key, const struct digest *digest);
/* Takes over the draft's memory. Its digests can be found after the next digest_cache_index. */
void digest_cache_take(struct digest_cache *cache, struct digest_draft *draft);
void digest_cache_index(struct digest_cache *cache);
/* False if it is not there. Several threads may ask at once. The facts and failures go to `results`. */
bool digest_cache_get(struct digest_cache *cache, uint64_t key, struct arena *results, struct arena *records,
                      struct digest *digest);

/* Neither fails: a store may be read-only, and a file that is not whole is passed over. `version` names the
 * program, since another one may judge output otherwise. */
void digest_cache_load(struct digest_cache *cache, const char *path, const char *version);
/* Saves those that were used, unless so few are new that reading them costs no more. */
void digest_cache_save(struct digest_cache *cache, const char *path, const char *version);

#endif
