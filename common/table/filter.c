#include "common/table/filter.h"

#include "common/table/number.h"

#include <stdatomic.h>

struct value_use {
    size_t typed; /* the value that it spells, or `typed_count` for all of them */
    atomic_bool is_met;
};

/* A parameter that was written 1MiB is kept as 1048576. */
static void add_bytes(struct arena *arena, struct strings *values, const char *value) {
    static const char prefixes[] = "KMGT";
    struct number size;
    if (!number_read(text_of(value), &size) || size.unit.length != 3) return;
    const char *prefix = strchr(prefixes, size.unit.data[0]);
    if (prefix && same(size.unit.data + 1, "iB"))
        strings_add(arena, values,
                    arena_printf(arena, "%.0f", size.value * (double)(1ULL << 10 * (prefix - prefixes + 1))));
}

int condition_parse(struct arena *arena, const char *option, const char *typed, struct condition *condition,
                    struct error *err) {
    const char *equals = strchr(typed, '=');
    if (!equals || equals == typed)
        return error_mistake(err, "--%s %s: expected COLUMN=VALUE", option, typed);
    condition->column = arena_copy(arena, typed, (size_t)(equals - typed));
    struct strings *values = &condition->values;
    *values = strings_split(arena, equals + 1, ',');
    size_t count = condition->typed_count = values->count;
    condition->uses = ARENA_NEW(arena, struct value_use, 3 * count + 1);
    for (size_t i = 0; i < count; i++) {
        struct text trimmed = text_trim(text_of(values->items[i]));
        size_t spellings = values->count;
        if (!text_is(trimmed, values->items[i])) strings_add(arena, values, text_string(arena, trimmed));
        add_bytes(arena, values, values->items[i]);
        condition->uses[i].typed = i;
        while (spellings < values->count) condition->uses[spellings++].typed = i;
    }
    condition->uses[values->count].typed = count;
    if (count > 1) strings_add(arena, values, equals + 1); /* a cell may itself hold commas */
    return 0;
}

bool condition_holds(const struct condition *condition, struct text cell) {
    for (size_t i = 0; i < condition->values.count; i++) {
        if (!text_is(cell, condition->values.items[i])) continue;
        if (condition->uses && !condition->uses[i].is_met) condition->uses[i].is_met = true;
        return true;
    }
    return false;
}

struct strings condition_unmet(struct arena *arena, const struct condition *condition) {
    struct strings unmet = {0};
    bool *is_met = ARENA_NEW(arena, bool, condition->typed_count + 1);
    for (size_t i = 0; i < condition->values.count; i++)
        is_met[condition->uses[i].typed] |= condition->uses[i].is_met;
    for (size_t i = 0; i < condition->typed_count && !is_met[condition->typed_count]; i++)
        if (!is_met[i]) strings_add_once(arena, &unmet, condition->values.items[i]);
    return unmet;
}

int filter_parse(struct arena *arena, struct strings where, struct filter *filter, struct error *err) {
    *filter = (struct filter){ARENA_NEW(arena, struct condition, where.count), where.count};
    for (size_t i = 0; i < where.count; i++)
        if (condition_parse(arena, "where", where.items[i], &filter->conditions[i], err) < 0) return -1;
    return 0;
}

bool filter_allows(const struct filter *filter, const char *column, const char *value) {
    for (size_t i = 0; i < filter->count; i++)
        if (same(filter->conditions[i].column, column) &&
            !condition_holds(&filter->conditions[i], text_of(value)))
            return false;
    return true;
}
