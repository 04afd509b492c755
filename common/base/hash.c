#include "common/base/hash.h"

#include <endian.h>
#include <inttypes.h>

static inline uint64_t rotate(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

static inline void mix(uint64_t v[4], int rounds) {
    while (rounds--) {
        v[0] += v[1];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[0] = rotate(v[0], 32);
        v[2] += v[3];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] += v[3];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[2] = rotate(v[2], 32);
    }
}

static inline void absorb(uint64_t v[4], uint64_t word) {
    v[3] ^= word;
    mix(v, 2);
    v[0] ^= word;
}

struct hash hash_start(void) {
    return (struct hash){
        .state = {0x736f6d6570736575, 0x646f72616e646f6d, 0x6c7967656e657261, 0x7465646279746573}};
}

void hash_bytes(struct hash *hash, const char *data, size_t length) {
    struct hash h = *hash; /* a local copy stays in registers */
    for (size_t i = 0; i < length;) {
        if (h.length % 8 == 0 && length - i >= 8) {
            uint64_t word;
            memcpy(&word, data + i, 8);
            absorb(h.state, le64toh(word));
            i += 8;
            h.length += 8;
            continue;
        }
        h.pending |= (uint64_t)(unsigned char)data[i++] << 8 * (h.length++ % 8);
        if (h.length % 8 == 0) {
            absorb(h.state, h.pending);
            h.pending = 0;
        }
    }
    *hash = h;
}

void hash_string(struct hash *hash, const char *string) {
    hash_bytes(hash, string, strlen(string) + 1);
}

void hash_number(struct hash *hash, uint64_t number) {
    number = htole64(number);
    hash_bytes(hash, (const char *)&number, sizeof number);
}

uint64_t hash_end(struct hash hash) {
    absorb(hash.state, hash.pending | hash.length << 56);
    hash.state[2] ^= 0xff;
    mix(hash.state, 4);
    return hash.state[0] ^ hash.state[1] ^ hash.state[2] ^ hash.state[3];
}

const char *hash_short(struct arena *arena, struct hash hash) {
    return arena_printf(arena, "%012" PRIx64, hash_end(hash) >> 16);
}
