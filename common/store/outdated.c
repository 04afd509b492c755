#include "common/store/outdated.h"

#include "common/base/hash.h"
#include "common/store/state.h"

struct derivations {
    struct id_map ids; /* of the values that were given */
    uint64_t *derived; /* for each, a hash of what the newest list derives from them */
};

static struct strings derived_names_of(const struct series *series, const struct point_list *list) {
    for (size_t i = series->plan_count; i-- > 0;)
        if (same(series->plans[i]->points, list->name)) return series->plans[i]->derived;
    return (struct strings){0};
}

static bool is_derived_anew(struct derivations *seen, const struct entry *entry,
                            struct strings derived_names) {
    struct strings names = entry->list->value_names;
    struct text values = point_fields(entry->row, POINT_FIRST_VALUE);
    uint64_t given = 0, derived = 0; /* sums, so that the order of the names does not count */
    for (size_t i = 0; i < names.count; i++) {
        struct text value = text_cut(&values, '\t');
        struct hash hash = hash_start();
        hash_string(&hash, names.items[i]);
        hash_bytes(&hash, value.data, value.length);
        *(strings_find(derived_names, names.items[i]) < 0 ? &given : &derived) += hash_end(hash);
    }
    size_t count = seen->ids.count;
    uint32_t position = id_map_add(&seen->ids, given);
    if (position == count) *ARENA_PUSH(seen->ids.arena, seen->derived, count) = derived;
    return seen->derived[position] != derived;
}

/* The entries of a list are neighbours, and newer lists come first. */
void outdated_mark(struct ledger *ledger) {
    struct arena scratch = {0};
    struct derivations seen = {.ids = {.arena = &scratch}};
    bool is_whole = same(ledger->series->latest->scope, "whole");
    struct entry *end = ledger->entries + ledger->entry_count;
    for (struct entry *first = ledger->entries, *next; first < end; first = next) {
        struct strings derived_names = derived_names_of(ledger->series, first->list);
        bool any = false;
        for (next = first; next < end && next->list == first->list; next++)
            any |= next->outdated = state_matters(next) && is_derived_anew(&seen, next, derived_names);
        for (struct entry *entry = first; any && is_whole && entry < next; entry++) entry->outdated = true;
    }
    arena_free(&scratch);
}
