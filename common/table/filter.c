#include "common/table/filter.h"

#include "common/table/number.h"
#include "common/table/units.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

struct value_use {
    size_t typed; /* the value that it spells, or `typed_count` for all of them */
    atomic_bool is_met;
};

/* A parameter that was written 1MiB is kept as 1048576. */
static void add_bytes(struct arena *arena, struct strings *values, const char *value) {
    double size;
    size_t length = strlen(value);
    if (length > 2 && same(value + length - 2, "iB") && size_read(text_of(value), &size))
        strings_add(arena, values, arena_printf(arena, "%.0f", size));
}

static void read_values(struct arena *arena, const char *typed, struct condition *condition) {
    struct strings *values = &condition->values;
    *values = strings_split(arena, typed, ',');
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
    if (count > 1) strings_add(arena, values, typed); /* a cell may itself hold commas */
}

/* Moves `rest` past the operator. The longer ones come first. */
static bool read_relation(struct text *rest, enum relation *relation) {
    static const struct {
        const char *sign;
        enum relation relation;
    } signs[] = {{"!=", IS_NONE_OF}, {"<=", IS_AT_MOST}, {">=", IS_AT_LEAST},
                 {"=", IS_ONE_OF},   {"<", IS_BELOW},    {">", IS_ABOVE}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        *relation = signs[i].relation;
        if (text_skip(rest, signs[i].sign)) return true;
    }
    return false;
}

/* A cell such as 33 W, whose unit has no prefix to apply, counts as its number. */
static bool cell_size(struct text cell, double *size) {
    struct number number;
    if (size_read(cell, size)) return !isnan(*size);
    if (!number_read(cell, &number) || (number.unit.length && !unit_is_known(number.unit))) return false;
    *size = number.value;
    return !isnan(*size);
}

static int read_bound(struct arena *arena, const char *option, const char *typed, struct text value,
                      struct condition *condition, struct error *err) {
    if (!value.length || memchr(value.data, ',', value.length) || strchr("<>=", value.data[0]))
        return error_mistake(err, "--%s %s: expected one value after the comparison", option, typed);
    if (!cell_size(value, &condition->bound)) condition->bound = NAN;
    strings_add(arena, &condition->values, text_string(arena, value));
    return 0;
}

int condition_parse(struct arena *arena, const char *option, const char *typed, struct condition *condition,
                    struct error *err) {
    *condition = (struct condition){0};
    struct text column = {typed, 0}, rest = text_of(typed);
    while (rest.length && !read_relation(&rest, &condition->relation))
        rest = text_of(typed + ++column.length);
    bool has_relation = typed[column.length];
    column = text_trim(column);
    if (!has_relation || !column.length)
        return error_mistake(err, "--%s %s: expected COLUMN=VALUE%s", option, typed,
                             same(option, "where") ? ", or a comparison in quotes, such as 'n>=64'" : "");
    condition->column = text_string(arena, column);
    if (condition->relation > IS_NONE_OF)
        return read_bound(arena, option, typed, text_trim(rest), condition, err);
    double number;
    if (rest.length && strchr("=<>", rest.data[0]) && number_read_plain(text_of(rest.data + 1), &number))
        return error_mistake(err, "--%s %s: the signs are =, !=, <, <=, > and >=", option, typed);
    read_values(arena, rest.data, condition);
    return 0;
}

/* A number is held only against numbers. Text, such as a date or a host's name, has its natural order. */
static bool is_in_range(const struct condition *condition, struct text cell) {
    int order;
    if (isnan(condition->bound)) {
        char text[256];
        snprintf(text, sizeof text, "%.*s", TEXT_ARGS(cell));
        order = strverscmp(text, condition->values.items[0]);
    } else {
        double size;
        if (!cell_size(cell, &size)) return false;
        order = (size > condition->bound) - (size < condition->bound);
    }
    switch (condition->relation) {
    case IS_BELOW: return order < 0;
    case IS_AT_MOST: return order <= 0;
    case IS_ABOVE: return order > 0;
    default: return order >= 0;
    }
}

static bool is_listed(const struct condition *condition, struct text cell) {
    for (size_t i = 0; i < condition->values.count; i++) {
        if (!text_is(cell, condition->values.items[i])) continue;
        if (condition->uses && !condition->uses[i].is_met) condition->uses[i].is_met = true;
        return true;
    }
    return false;
}

bool condition_holds(const struct condition *condition, struct text cell) {
    if (condition->relation > IS_NONE_OF) return cell.length && is_in_range(condition, cell);
    return is_listed(condition, cell) == (condition->relation == IS_ONE_OF);
}

struct strings condition_unmet(struct arena *arena, const struct condition *condition) {
    struct strings unmet = {0};
    if (!condition->uses) return unmet;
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
