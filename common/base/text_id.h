/* text_id.h: a text's key in an id_map. */
#ifndef QSWEEP_BASE_TEXT_ID_H
#define QSWEEP_BASE_TEXT_ID_H

#include "common/base/hash.h"
#include "common/base/id_map.h"

static inline uint64_t text_id(struct text text) {
    struct hash hash = hash_start();
    hash_bytes(&hash, text.data, text.length);
    return hash_end(hash);
}

/* Adds the id, and tells whether the map lacked it. */
static inline bool id_is_new(struct id_map *map, uint64_t id) {
    size_t before = map->count;
    return id_map_add(map, id) == before;
}

#endif
