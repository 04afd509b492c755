#include "aggregate/stats/unit_columns.h"

#include "common/table/units.h"

#include <strings.h>

static bool is_a_separator(char c) {
    return c && strchr("_ .-", c);
}

/* Takes a last word, and the separator before it, off `name`. */
static bool cut_last_word(struct text *name, struct text word) {
    if (word.length > name->length) return false;
    size_t start = name->length - word.length;
    if (strncasecmp(name->data + start, word.data, word.length) != 0) return false;
    if (start && !is_a_separator(name->data[start - 1])) return false;
    name->length = start ? start - 1 : 0;
    return true;
}

static bool stem_of(const char *column, struct text *stem) {
    *stem = text_of(column);
    return cut_last_word(stem, text_of("unit")) || cut_last_word(stem, text_of("units"));
}

bool unit_column_is_bare(const char *column) {
    struct text stem;
    return stem_of(column, &stem) && !stem.length;
}

bool unit_column_belongs(const char *column, const char *metric) {
    static const char *const measures[] = {"value",  "result", "mean", "avg",   "average",
                                           "median", "min",    "max",  "stddev"};
    struct text stem, name = text_of(metric);
    if (!stem_of(column, &stem)) return false;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (cut_last_word(&name, text_of(measures[i]))) break;
    if (!stem.length) return !name.length || cut_last_word(&name, text_of("time"));
    return cut_last_word(&name, stem);
}

bool is_a_unit_column(const char *column, struct strings results) {
    struct text stem;
    if (!stem_of(column, &stem)) return false;
    if (!strcasecmp(column, "unit")) return true;
    for (size_t i = 0; i < results.count; i++)
        if (unit_column_belongs(column, results.items[i])) return true;
    return false;
}

struct conversion *units_unify(struct arena *arena, struct arena *scratch, struct levels *units) {
    struct strings before = units->values;
    struct conversion *conversions = ARENA_NEW(scratch, struct conversion, before.count);
    struct levels families = {.ids.arena = scratch};
    const char **smallest = ARENA_NEW(scratch, const char *, before.count);
    for (size_t i = 0; i < before.count; i++) {
        uint32_t family = levels_add(scratch, &families, text_of(unit_family(scratch, before.items[i])));
        double ratio = smallest[family] ? unit_ratio(before.items[i], smallest[family]) : 0;
        if (ratio < 1 || (ratio == 1 && strcmp(before.items[i], smallest[family]) < 0))
            smallest[family] = before.items[i];
        conversions[i].level = family;
    }
    *units = (struct levels){.ids.arena = scratch};
    for (size_t i = 0; i < families.values.count; i++) levels_add(arena, units, text_of(smallest[i]));
    for (size_t i = 0; i < before.count; i++)
        conversions[i].factor = unit_ratio(before.items[i], smallest[conversions[i].level]);
    return conversions;
}
