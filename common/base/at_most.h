/* at_most.h: a count with a limit. */
#ifndef QSWEEP_BASE_AT_MOST_H
#define QSWEEP_BASE_AT_MOST_H

#include <stdint.h>

static inline uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

#endif
