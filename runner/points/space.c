#include "runner/points/space.h"

#include "common/base/hash.h"
#include "common/store/fields.h"
#include "runner/config/call.h"

#include <inttypes.h>

enum { BATCH = 4096, USUAL_TRIES = 100000, MOST_TRIES = 20000000 };

struct space space_of(struct arena *arena, const struct config_value *lengths, bool has_where) {
    struct space space = {.lengths = ARENA_NEW(arena, uint64_t, lengths->count),
                          .axis_count = lengths->count,
                          .size = 1,
                          .has_where = has_where};
    for (size_t i = 0; i < lengths->count; i++) {
        space.lengths[i] = config_count(&lengths->items[i], "");
        space.size *= space.lengths[i];
    }
    return space;
}

void space_steps(const struct space *space, uint64_t number, uint64_t *steps) {
    for (size_t i = space->axis_count; i-- > 0; number /= space->lengths[i])
        steps[i] = number % space->lengths[i];
}

uint64_t mix_bits(uint64_t a, uint64_t b) {
    struct hash hash = hash_start();
    hash_number(&hash, a);
    hash_number(&hash, b);
    return hash_end(hash);
}

struct strings numbers_as_text(struct arena *arena, struct numbers numbers) {
    struct strings texts = {0};
    for (size_t i = 0; i < numbers.count; i++)
        strings_add(arena, &texts, arena_printf(arena, "%" PRIu64, numbers.items[i]));
    return texts;
}

int space_filter(const struct space *space, struct numbers *numbers, struct error *err) {
    if (!space->has_where || !numbers->count) return 0;
    struct arena scratch = {0};
    const struct strings texts = numbers_as_text(&scratch, *numbers);
    const struct lua_argument arguments[] = {{.name = "numbers", .list = &texts}, {0}};
    const struct config_value *answers = call_lua(&scratch, "sweep.campaign.keeps", arguments, NULL, err);
    size_t kept = 0;
    for (size_t i = 0; answers && i < numbers->count; i++)
        if (answers->text[i] == '1') numbers->items[kept++] = numbers->items[i];
    numbers->count = kept;
    arena_free(&scratch);
    return answers ? 0 : -1;
}

/* A Feistel network permutes the numbers below a power of four. One that lands outside the space is sent
 * through again, which leaves a permutation of the space. */
static uint64_t shuffled(const struct space *space, uint64_t seed, uint64_t position) {
    enum { ROUNDS = 6 };
    unsigned half_bits = 1;
    while ((space->size - 1) >> 2 * half_bits) half_bits++;
    uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    do {
        uint64_t left = position >> half_bits, right = position & mask;
        for (uint64_t round = 0; round < ROUNDS; round++) {
            uint64_t next = left ^ (mix_bits(seed * ROUNDS + round, right) & mask);
            left = right;
            right = next;
        }
        position = left << half_bits | right;
    } while (position >= space->size);
    return position;
}

int space_draw(struct arena *arena, const struct space *space, struct draw draw, struct numbers *drawn,
               struct error *err) {
    uint64_t items[BATCH];
    *drawn = (struct numbers){0};
    for (uint64_t tried = 0; tried < space->size && drawn->count < draw.wanted;) {
        if (tried >= (drawn->count < draw.enough ? MOST_TRIES : USUAL_TRIES)) break;
        struct numbers batch = {items, 0};
        size_t most =
            space->has_where || draw.wanted - drawn->count > BATCH ? BATCH : draw.wanted - drawn->count;
        while (batch.count < most && tried < space->size)
            items[batch.count++] = shuffled(space, draw.seed, tried++);
        if (space_filter(space, &batch, err) < 0) return -1;
        for (size_t i = 0; i < batch.count && drawn->count < draw.wanted; i++)
            *ARENA_PUSH(arena, drawn->items, drawn->count) = items[i];
    }
    return 0;
}

/* The entries are of one list. */
static int locate_in_list(struct arena *arena, const struct entry *const *entries, size_t count,
                          uint64_t *numbers, struct error *err) {
    const struct strings names = entries[0]->list->value_names;
    struct strings values = {0};
    for (size_t i = 0; i < count; i++) {
        struct text fields = point_fields(entries[i]->row, POINT_FIRST_VALUE);
        for (size_t n = 0; n < names.count; n++)
            strings_add(arena, &values, field_next_string(arena, &fields));
    }
    const struct lua_argument arguments[] = {
        {.name = "names", .list = &names}, {.name = "values", .list = &values}, {0}};
    const struct config_value *found = call_lua(arena, "sweep.campaign.locate", arguments, NULL, err);
    if (!found) return -1;
    for (size_t i = 0; i < count; i++)
        if (i >= found->count || !text_to_count(text_of(found->items[i].text), &numbers[i]))
            numbers[i] = NO_NUMBER;
    return 0;
}

int space_locate(struct arena *arena, const struct entry *const *entries, size_t count,
                 struct numbers *numbers, struct error *err) {
    *numbers = (struct numbers){ARENA_NEW(arena, uint64_t, count), count};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end]->list == entries[first]->list) end++;
        if (locate_in_list(arena, entries + first, end - first, numbers->items + first, err) < 0) return -1;
    }
    return 0;
}
