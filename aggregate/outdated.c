#include "aggregate/outdated.h"

#include "common/base/hash.h"

static struct strings derived_names_of(const struct series *series, const struct point_list *list) {
    for (size_t i = series->plan_count; i-- > 0;)
        if (same(series->plans[i]->points, list->name)) return series->plans[i]->derived;
    return (struct strings){0};
}

bool point_is_outdated(struct derivations *derivations, struct point point) {
    const struct point_list *list = point.entry->list;
    if (list != derivations->list)
        derivations->list = list, derivations->derived_names = derived_names_of(point.ledger->series, list);
    uint64_t given = 0, derived = 0; /* sums, so that the order of the names does not count */
    struct text values = point_fields(point.entry->row, POINT_FIRST_VALUE);
    for (size_t i = 0; i < list->value_names.count; i++) {
        struct text value = text_cut(&values, '\t');
        struct hash hash = hash_start();
        hash_string(&hash, list->value_names.items[i]);
        hash_bytes(&hash, value.data, value.length);
        *(strings_find(derivations->derived_names, list->value_names.items[i]) < 0 ? &given : &derived) +=
            hash_end(hash);
    }
    size_t count = derivations->ids.count;
    uint32_t position = id_map_add(&derivations->ids, given);
    if (position == count) *ARENA_PUSH(derivations->ids.arena, derivations->derived, count) = derived;
    return derivations->derived[position] != derived;
}
