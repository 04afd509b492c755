/* id_map.h: from a 64-bit hash to a position in the caller's array. */
#ifndef QSWEEP_BASE_ID_MAP_H
#define QSWEEP_BASE_ID_MAP_H

#include "common/base/arena.h"

#include <stdint.h>

#define NO_POSITION UINT32_MAX

/* Starts as {arena}. Ids are used as their own hash, so their low bits must be well mixed. */
struct id_map {
    struct arena *arena;
    uint64_t *ids;
    uint32_t *slots;
    size_t count, slot_count;
};

/* The position of `id`. Positions count up from 0, so a new id gets the `count` before the call. */
uint32_t id_map_add(struct id_map *map, uint64_t id);
/* The position of `id`, or NO_POSITION. */
uint32_t id_map_find(const struct id_map *map, uint64_t id);

#endif
