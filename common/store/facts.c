#include "common/store/facts.h"

const struct text *facts_find(const struct facts *facts, const char *name) {
    for (size_t i = 0; i < facts->count; i++)
        if (same(facts->items[i].name, name)) return &facts->items[i].value;
    return NULL;
}

const char *facts_string(const struct facts *facts, const char *name) {
    const struct text *value = facts_find(facts, name);
    return value ? value->data : "";
}

void facts_set(struct arena *arena, struct facts *facts, struct text name, struct text value) {
    size_t i = 0;
    while (i < facts->count && !text_is(name, facts->items[i].name)) i++;
    if (i == facts->count) ARENA_PUSH(arena, facts->items, facts->count)->name = text_string(arena, name);
    facts->items[i].value = value;
}

struct facts *facts_copy(struct arena *arena, const struct facts *facts) {
    struct facts *copy = ARENA_NEW(arena, struct facts, 1);
    for (size_t i = 0; i < facts->count; i++) *ARENA_PUSH(arena, copy->items, copy->count) = facts->items[i];
    return copy;
}
