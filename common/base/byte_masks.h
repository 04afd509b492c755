/* byte_masks.h: finds bytes of a kind, sixteen at a time, and lists their places. */
#ifndef QSWEEP_BASE_BYTE_MASKS_H
#define QSWEEP_BASE_BYTE_MASKS_H

#include <stddef.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { STEP = 16 };

typedef unsigned char step_bytes __attribute__((vector_size(STEP), aligned(1), may_alias));

static inline step_bytes step_at(const char *data) {
    return *(const step_bytes *)data;
}

/* A bit for each byte of a comparison's result. */
static inline unsigned mask_of(step_bytes matches) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < STEP; i++) mask |= (matches[i] & 1U) << i;
    return mask;
#endif
}

static inline step_bytes bytes_equal(step_bytes bytes, char wanted) {
    return (step_bytes)(bytes == (unsigned char)wanted);
}

static inline step_bytes bytes_up_to(step_bytes bytes, char last) {
    return (step_bytes)(bytes <= (unsigned char)last);
}

/* For each byte of a mask, its bits' positions plus one, so that cells are listed without a branch. */
typedef uint16_t place_vector __attribute__((vector_size(16), aligned(2), may_alias));
extern _Alignas(16) uint16_t bit_positions[256][8];
extern uint8_t bit_counts[256];

/* Lists the place behind each bit of a step's mask, and may write eight entries more. */
static inline uint16_t *list_places(uint16_t *places, unsigned mask, place_vector base) {
    *(place_vector *)places = *(const place_vector *)bit_positions[mask & 0xff] + base;
    places += bit_counts[mask & 0xff];
    *(place_vector *)places = *(const place_vector *)bit_positions[mask >> 8] + (base + 8);
    return places + bit_counts[mask >> 8];
}

static inline uint32_t count_bits(unsigned mask) {
    return (uint32_t)bit_counts[mask & 0xff] + bit_counts[mask >> 8];
}

#endif
