/* hash.h: SipHash-2-4 with a key of zeros. Stores hold these hashes, so they must never change. */
#ifndef QSWEEP_BASE_HASH_H
#define QSWEEP_BASE_HASH_H

#include "common/base/text.h"

struct hash {
    uint64_t state[4], pending, length;
};

struct hash hash_start(void);
void hash_bytes(struct hash *hash, const char *data, size_t length);
/* Adds the string and its NUL, so that "ab", "c" differs from "a", "bc". */
void hash_string(struct hash *hash, const char *string);
/* Adds eight bytes, lowest first. */
void hash_number(struct hash *hash, uint64_t number);
uint64_t hash_end(struct hash hash);
/* The top 48 bits as 12 hex digits: the form of revisions, setups and folder names. */
const char *hash_short(struct arena *arena, struct hash hash);

#endif
