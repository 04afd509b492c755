#include "common/base/id_map.h"

#include <string.h>

static uint32_t *slot_for(const struct id_map *map, uint64_t id) {
    for (uint64_t i = id;; i++) {
        uint32_t *slot = &map->slots[i & (map->slot_count - 1)];
        if (*slot == NO_POSITION || map->ids[*slot] == id) return slot;
    }
}

static void grow(struct id_map *map) {
    size_t before = map->slot_count, after = before ? 2 * before : 16;
    map->ids = arena_grow(map->arena, map->ids, before / 2 * sizeof *map->ids, after / 2 * sizeof *map->ids);
    map->slots = arena_grow(map->arena, map->slots, before * sizeof *map->slots, after * sizeof *map->slots);
    map->slot_count = after;
    memset(map->slots, 0xff, after * sizeof *map->slots);
    for (uint32_t i = 0; i < map->count; i++) *slot_for(map, map->ids[i]) = i;
}

uint32_t id_map_add(struct id_map *map, uint64_t id) {
    if (map->count == map->slot_count / 2) grow(map);
    uint32_t *slot = slot_for(map, id);
    if (*slot == NO_POSITION) {
        *slot = (uint32_t)map->count;
        map->ids[map->count++] = id;
    }
    return *slot;
}

uint32_t id_map_find(const struct id_map *map, uint64_t id) {
    return map->count ? *slot_for(map, id) : NO_POSITION;
}
