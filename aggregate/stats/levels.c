#include "aggregate/stats/levels.h"

#include "common/base/text_id.h"
#include "common/table/units.h"

#include <stdlib.h>

static bool is_level(const struct levels *levels, uint32_t position, struct text value) {
    return position < levels->values.count && text_is(value, levels->values.items[position]);
}

/* Most columns have few values, which a weak hash finds sooner than their ids. */
static uint32_t find_level(struct levels *levels, struct text value) {
    uint32_t hash = 0;
    for (size_t i = 0; i < value.length; i++) hash = hash * 31 + (unsigned char)value.data[i];
    uint32_t *recent = &levels->recent[hash % RECENT_LEVELS];
    if (!is_level(levels, *recent, value)) *recent = id_map_add(&levels->ids, text_id(value));
    return *recent;
}

uint32_t levels_add(struct arena *arena, struct levels *levels, struct text value) {
    if (levels->values.count && text_equal(value, levels->last)) return levels->last_position;
    /* A sweep goes through its values in the same order again and again. */
    uint32_t position = levels->last_position + 1;
    if (!is_level(levels, position, value)) position = find_level(levels, value);
    levels->last_position = position;
    if (position == levels->values.count) strings_add(arena, &levels->values, text_string(arena, value));
    levels->last = (struct text){levels->values.items[position], value.length};
    return position;
}

bool level_size(const char *value, double *size) {
    return size_read(text_of(value), size);
}

struct sort_key sort_key_of(const char *value) {
    struct sort_key key = {.text = value};
    key.kind = !*value ? SORTS_AS_EMPTY : level_size(value, &key.size) ? SORTS_AS_NUMBER : SORTS_AS_TEXT;
    return key;
}

int sort_key_compare(const struct sort_key *left, const struct sort_key *right) {
    if (left->kind != right->kind) return left->kind < right->kind ? -1 : 1;
    if (left->kind == SORTS_AS_NUMBER && left->size != right->size) return left->size < right->size ? -1 : 1;
    return strverscmp(left->text, right->text);
}

struct level {
    struct sort_key key;
    uint32_t position;
};

static int compare_levels(const void *a, const void *b) {
    const struct level *left = a, *right = b;
    return sort_key_compare(&left->key, &right->key);
}

uint32_t *levels_sort(struct arena *scratch, struct levels *levels) {
    size_t count = levels->values.count;
    struct level *sorted = ARENA_NEW(scratch, struct level, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (struct level){.key = sort_key_of(levels->values.items[i]), .position = (uint32_t)i};
    qsort(sorted, count, sizeof *sorted, compare_levels);
    uint32_t *ranks = ARENA_NEW(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        ranks[sorted[i].position] = (uint32_t)i;
        levels->values.items[i] = sorted[i].key.text;
    }
    return ranks;
}

/* A counting sort by each column, from the last to the first. */
uint32_t *ranking_sort(struct arena *arena, struct ranking ranking) {
    struct arena scratch = {0};
    uint32_t *order = ARENA_NEW(arena, uint32_t, ranking.count);
    uint32_t *before = ARENA_NEW(&scratch, uint32_t, ranking.count);
    uint32_t *positions = ARENA_NEW(&scratch, uint32_t, ranking.count); /* of one column, close together */
    for (size_t i = 0; i < ranking.count; i++) order[i] = (uint32_t)i;
    for (size_t column = ranking.width; column-- > 0;) {
        size_t levels = ranking.level_counts[column];
        if (levels < 2) continue;
        uint32_t *starts = ARENA_NEW(&scratch, uint32_t, levels + 1);
        for (size_t i = 0; i < ranking.count; i++) {
            positions[i] = ranking.positions[i * ranking.width + column];
            starts[positions[i] + 1]++;
        }
        for (size_t i = 1; i < levels; i++) starts[i] += starts[i - 1];
        memcpy(before, order, ranking.count * sizeof *order);
        for (size_t i = 0; i < ranking.count; i++) order[starts[positions[before[i]]]++] = before[i];
    }
    arena_free(&scratch);
    return order;
}

bool ranking_ties(struct ranking ranking, size_t a, size_t b) {
    for (size_t i = ranking.width; i-- > 0;)
        if (ranking.level_counts[i] > 1 &&
            ranking.positions[a * ranking.width + i] != ranking.positions[b * ranking.width + i])
            return false;
    return true;
}

size_t ranking_number(struct ranking ranking, uint32_t *numbers) {
    struct arena scratch = {0};
    const uint32_t *order = ranking_sort(&scratch, ranking);
    size_t count = 0;
    for (size_t i = 0; i < ranking.count; i++) {
        count += i == 0 || !ranking_ties(ranking, order[i - 1], order[i]);
        numbers[order[i]] = (uint32_t)count - 1;
    }
    arena_free(&scratch);
    return count;
}
