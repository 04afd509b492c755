#include "common/readers/text/block.h"

#include "common/base/byte_masks.h"

enum { CHUNK = 64, SMALL_LETTER = 0x20 };

/* A bit for each byte of a chunk. */
struct chunk_masks {
    uint64_t separators, blanks;
    uint64_t stops; /* control characters, quotes and commas, the separator among them */
    uint64_t t, l;  /* in either letter case */
};

typedef struct chunk_masks classifier(const char *data, char separator);
/* Lists the place behind each bit of the mask, and may write up to CHUNK entries. */
typedef uint16_t *lister(uint16_t *places, uint64_t mask, size_t at);

static inline struct chunk_masks classify(const char *data, char separator) {
    struct chunk_masks masks = {0};
#pragma GCC unroll 4
    for (unsigned at = 0; at < CHUNK; at += STEP) {
        step_bytes bytes = step_at(data + at);
        step_bytes stops = bytes_up_to(bytes, ' ' - 1) | bytes_equal(bytes, '"') | bytes_equal(bytes, ',');
        masks.separators |= (uint64_t)mask_of(bytes_equal(bytes, separator)) << at;
        masks.blanks |= (uint64_t)mask_of(bytes_equal(bytes, ' ')) << at;
        masks.stops |= (uint64_t)mask_of(stops) << at;
        masks.t |= (uint64_t)mask_of(bytes_equal(bytes | SMALL_LETTER, 't')) << at;
        masks.l |= (uint64_t)mask_of(bytes_equal(bytes | SMALL_LETTER, 'l')) << at;
    }
    return masks;
}

static inline uint16_t *list_many(uint16_t *places, uint64_t mask, size_t at) {
    place_vector base = (place_vector){0} + (uint16_t)at;
#pragma GCC unroll 4
    for (unsigned i = 0; i < CHUNK; i += STEP, base += STEP)
        places = list_places(places, (uint16_t)(mask >> i), base);
    return places;
}

/* A chunk seldom has more than two, so those are written without asking. */
static inline uint16_t *list_few(uint16_t *places, uint64_t mask, size_t at) {
    const uint64_t last = (uint64_t)1 << (CHUNK - 1);
    do {
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            *places = (uint16_t)(at + 1 + (size_t)__builtin_ctzll(mask | last));
            places += mask != 0;
            mask &= mask - 1;
        }
    } while (mask);
    return places;
}

/* The bits of the bytes that stand `distance` behind those of a mask. */
static inline uint64_t behind(uint64_t mask, uint64_t of_chunk_before, unsigned distance) {
    return mask << distance | of_chunk_before >> (CHUNK - distance);
}

static inline __attribute__((always_inline)) void cut(struct line_block *block, char separator,
                                                      classifier *classify_chunk, lister *list_starts,
                                                      lister *list_stops) {
    const char *data = block->data;
    uint16_t *starts = block->starts, *stops = block->stops;
    struct chunk_masks before = {0};
    uint64_t borders_before = UINT64_MAX;
    *starts++ = 0;
    for (size_t at = 0, length = block->length; at < length; at += CHUNK) {
        struct chunk_masks masks = classify_chunk(data + at, separator);
        uint64_t borders = masks.separators | masks.stops;
        /* A blank is padding if a border stands on either side of it. */
        uint64_t padding = (masks.blanks & behind(borders, borders_before, 1)) |
                           (borders & behind(masks.blanks, before.blanks, 1));
        uint64_t totals = masks.l & behind(masks.t, before.t, 2) & behind(masks.t, before.t, 4);
        uint64_t found = (masks.stops & ~masks.separators) | padding | totals;
        stops = list_stops(stops, found, at);
        starts = list_starts(starts, borders | found, at);
        before = masks;
        borders_before = borders;
    }
    block->last_start = starts - 1;
    *starts = *stops = UINT16_MAX;
}

#if defined(__x86_64__) && (__GNUC__ >= 9 || defined(__clang__))
#include <immintrin.h>
#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

WITH_AVX2 static inline __m256i equal_avx2(__m256i bytes, char wanted) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted));
}

WITH_AVX2 static inline uint64_t mask_avx2(__m256i matches) {
    return (uint32_t)_mm256_movemask_epi8(matches);
}

WITH_AVX2 static inline struct chunk_masks classify_avx2(const char *data, char separator) {
    struct chunk_masks masks = {0};
#pragma GCC unroll 2
    for (unsigned at = 0; at < CHUNK; at += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const void *)(data + at));
        __m256i small = _mm256_or_si256(bytes, _mm256_set1_epi8(SMALL_LETTER));
        __m256i controls = _mm256_cmpeq_epi8(bytes, _mm256_min_epu8(bytes, _mm256_set1_epi8(' ' - 1)));
        masks.separators |= mask_avx2(equal_avx2(bytes, separator)) << at;
        masks.blanks |= mask_avx2(equal_avx2(bytes, ' ')) << at;
        masks.stops |= mask_avx2(controls | equal_avx2(bytes, '"') | equal_avx2(bytes, ',')) << at;
        masks.t |= mask_avx2(equal_avx2(small, 't')) << at;
        masks.l |= mask_avx2(equal_avx2(small, 'l')) << at;
    }
    return masks;
}

/* As list_many, but a compiler would build the base anew for each step of that one. */
WITH_AVX2 static inline uint16_t *list_avx2(uint16_t *places, uint64_t mask, size_t at) {
    __m128i base = _mm_set1_epi16((short)at);
#pragma GCC unroll 8
    for (unsigned i = 0; i < CHUNK; i += 8) {
        size_t byte = (uint8_t)(mask >> i);
        _mm_storeu_si128((void *)places,
                         _mm_adds_epu16(base, _mm_load_si128((const void *)bit_positions[byte])));
        places += __builtin_popcountll(byte);
        base = _mm_adds_epu16(base, _mm_set1_epi16(8));
    }
    return places;
}

WITH_AVX2 static void cut_avx2(struct line_block *block, char separator) {
    cut(block, separator, classify_avx2, list_avx2, list_few);
}

#define WITH_AVX512 __attribute__((target("avx512bw,avx512vbmi2,popcnt")))

WITH_AVX512 static inline uint64_t find_avx512(__m512i bytes, char wanted) {
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(wanted));
}

WITH_AVX512 static inline struct chunk_masks classify_avx512(const char *data, char separator) {
    __m512i bytes = _mm512_loadu_si512(data), small = _mm512_or_si512(bytes, _mm512_set1_epi8(SMALL_LETTER));
    uint64_t controls = _mm512_cmplt_epu8_mask(bytes, _mm512_set1_epi8(' '));
    return (struct chunk_masks){.separators = find_avx512(bytes, separator),
                                .blanks = find_avx512(bytes, ' '),
                                .stops = controls | find_avx512(bytes, '"') | find_avx512(bytes, ','),
                                .t = find_avx512(small, 't'),
                                .l = find_avx512(small, 'l')};
}

WITH_AVX512 static inline uint16_t *list_avx512(uint16_t *places, uint64_t mask, size_t at) {
    const __m512i counting =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i bits = _mm512_mask_compress_epi8(counting, mask, counting),
            base = _mm512_set1_epi16((short)(at + 1));
    int count = __builtin_popcountll(mask);
    _mm512_storeu_si512(places, _mm512_add_epi16(base, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(bits))));
    if (count > CHUNK / 2)
        _mm512_storeu_si512(places + CHUNK / 2,
                            _mm512_add_epi16(base, _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(bits, 1))));
    return places + count;
}

WITH_AVX512 static void cut_avx512(struct line_block *block, char separator) {
    cut(block, separator, classify_avx512, list_avx512, list_avx512);
}
#endif

void line_block_cut(struct line_block *block, struct text view, char separator) {
    block->data = view.data;
    block->length = view.length;
    block->next = (struct block_position){.start = block->starts, .stop = block->stops};
#ifdef WITH_AVX512
    if (__builtin_cpu_supports("avx512vbmi2") && block->widest == VECTORS_AVX512) {
        cut_avx512(block, separator);
        return;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        block->widest != VECTORS_PORTABLE) {
        cut_avx2(block, separator);
        return;
    }
#endif
    cut(block, separator, classify, list_many, list_few);
}

void line_block_pass(struct line_block *block, size_t length) {
    size_t next = *block->next.start + length;
    if (next >= block->length) {
        block->length = 0;
        return;
    }
    while (*block->next.start < next) block->next.start++;
    while (*block->next.stop <= next) block->next.stop++;
}

bool line_may_name_total(struct text line) {
    for (size_t at = 0; at < line.length; at += STEP) {
        const char *data = line.data + at;
        unsigned hits = mask_of(bytes_equal(step_at(data) | SMALL_LETTER, 't') &
                                bytes_equal(step_at(data + 2) | SMALL_LETTER, 't') &
                                bytes_equal(step_at(data + 4) | SMALL_LETTER, 'l'));
        if (hits) return at + (size_t)__builtin_ctz(hits) + 4 < line.length;
    }
    return false;
}
