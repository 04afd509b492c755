/* random.h: seeded numbers and bytes for property tests. */
#ifndef QSWEEP_UNIT_RANDOM_H
#define QSWEEP_UNIT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static uint64_t random_state = 1;

/* SplitMix64. */
static inline uint64_t random_bits(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline size_t random_below(size_t limit) {
    return (size_t)(random_bits() % limit);
}

static inline double random_fraction(void) {
    return (double)(random_bits() >> 11) * 0x1p-53;
}

#define RANDOM_ITEM(array) ((array)[random_below(sizeof(array) / sizeof((array)[0]))])

#endif
