#include "common/store/facts.h"

const struct text *facts_find(const struct facts *facts, const char *name) {
    for (size_t i = 0; i < facts->count; i++)
        if (*facts->items[i].name == *name && same(facts->items[i].name, name)) return &facts->items[i].value;
    return NULL;
}

const char *facts_string(const struct facts *facts, const char *name) {
    const struct text *value = facts_find(facts, name);
    return value ? value->data : "";
}

static size_t position_of(const struct fact *items, size_t count, struct text name) {
    size_t i = 0;
    while (i < count && !text_is(name, items[i].name)) i++;
    return i;
}

static struct text copy_of(struct arena *arena, struct text value) {
    return (struct text){text_string(arena, value), value.length};
}

void facts_set(struct arena *arena, struct facts *facts, struct text name, struct text value) {
    size_t i = position_of(facts->items, facts->count, name);
    if (i == facts->count) ARENA_PUSH(arena, facts->items, facts->count)->name = text_string(arena, name);
    facts->items[i].value = copy_of(arena, value);
}

void fact_collector_next_job(struct fact_collector *collector) {
    static const struct facts none;
    collector->count = 0;
    collector->result = &none;
}

static struct fact *fact_named(struct arena *arena, struct fact_collector *collector, struct text name) {
    struct buffer *bytes = &collector->items;
    struct fact *items = (void *)bytes->data;
    size_t count = collector->count;
    /* The items have distinct names, so one that comes in its old place is new to this job. */
    if (count * sizeof *items < bytes->length && text_is(name, items[count].name))
        return &items[collector->count++];
    size_t position = position_of(items, count, name);
    if (position < count) return &items[position];
    struct fact added = {.name = text_string(arena, name), .value = text_of("")};
    bytes->length = count * sizeof added;
    buffer_append(bytes, (const char *)&added, sizeof added);
    items = (void *)bytes->data;
    return &items[collector->count++];
}

void fact_collector_add(struct arena *arena, struct fact_collector *collector, struct text name,
                        struct text value) {
    struct fact *fact = fact_named(arena, collector, name);
    if (!text_equal(fact->value, value)) fact->value = copy_of(arena, value);
    collector->result = NULL;
}

const struct facts *fact_collector_result(struct arena *arena, struct fact_collector *collector) {
    if (collector->result) return collector->result;
    struct facts *facts = ARENA_NEW(arena, struct facts, 1);
    facts->count = collector->count;
    facts->items = (void *)arena_copy(arena, collector->items.data, facts->count * sizeof *facts->items);
    return collector->result = facts;
}
