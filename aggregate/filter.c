#include "aggregate/filter.h"

#include "common/table/number.h"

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
    size_t count = values->count;
    for (size_t i = 0; i < count; i++) {
        struct text trimmed = text_trim(text_of(values->items[i]));
        if (!text_is(trimmed, values->items[i])) strings_add(arena, values, text_string(arena, trimmed));
        add_bytes(arena, values, values->items[i]);
    }
    if (count > 1) strings_add(arena, values, equals + 1); /* a cell may itself hold commas */
    return 0;
}

bool condition_holds(const struct condition *condition, struct text cell) {
    for (size_t i = 0; i < condition->values.count; i++)
        if (text_is(cell, condition->values.items[i])) return true;
    return false;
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
