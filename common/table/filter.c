#include "common/table/filter.h"

#include "common/table/known_columns.h"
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

bool compares_as_number(struct text cell) {
    double size;
    return cell_size(cell, &size);
}

static int read_bound(struct arena *arena, const char *option, const char *typed, struct text value,
                      struct condition *condition, struct error *err) {
    if (!value.length || memchr(value.data, ',', value.length) || strchr("<>=", value.data[0]))
        return error_mistake(err, "--%s %s: expected one value after the comparison%s", option, typed,
                             strchr(typed, ',') ? "; for two conditions, give --where twice" : "");
    if (!cell_size(value, &condition->bound)) condition->bound = NAN;
    strings_add(arena, &condition->values, text_string(arena, value));
    return 0;
}

/* Leaves `rest` behind the operator. NULL if there is no operator, or no column before it. */
static const char *read_column(struct arena *arena, struct text *rest, enum relation *relation) {
    const char *typed = rest->data;
    struct text column = {.data = typed};
    while (rest->length && !read_relation(rest, relation)) *rest = text_of(typed + ++column.length);
    bool has_relation = typed[column.length];
    column = text_trim(column);
    return has_relation && column.length ? text_string(arena, column) : NULL;
}

const char *condition_column(struct arena *arena, const char *typed) {
    struct text rest = text_of(typed);
    enum relation relation;
    return read_column(arena, &rest, &relation);
}

struct condition condition_of_value(struct arena *arena, const char *column, const char *value) {
    struct condition condition = {.column = column, .relation = IS_ONE_OF, .typed_count = 1};
    strings_add(arena, &condition.values, value);
    strings_add_once(arena, &condition.values, text_string(arena, text_trim(text_of(value))));
    add_bytes(arena, &condition.values, value);
    return condition;
}

int condition_parse(struct arena *arena, const char *option, const char *typed, struct condition *condition,
                    struct error *err) {
    *condition = (struct condition){0};
    struct text rest = text_of(typed);
    condition->column = read_column(arena, &rest, &condition->relation);
    if (!condition->column)
        return error_mistake(err, "--%s %s: expected COLUMN=VALUE%s", option, typed,
                             same(option, "where") ? ", or a comparison in quotes, such as 'n>=64'" : "");
    condition->takes_array_tasks = field_named(condition->column) == FIELD_JOB_ID;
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

/* Schedulers write a task of array 10 as 10_3, 10.3 or 10[3]. */
static bool is_task_of(struct text cell, const char *array) {
    if (!*array || !text_skip(&cell, array)) return false;
    return text_skip(&cell, "_") || text_skip(&cell, ".") || text_skip(&cell, "[");
}

static bool is_listed(const struct condition *condition, struct text cell) {
    bool is_found = false;
    for (size_t i = 0; i < condition->values.count; i++) {
        const char *value = condition->values.items[i];
        if (!text_is(cell, value) && !(condition->takes_array_tasks && is_task_of(cell, value))) continue;
        if (condition->uses && !condition->uses[i].is_met) condition->uses[i].is_met = true;
        is_found = true;
    }
    return is_found;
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

const char *condition_joined(struct arena *arena, const struct condition *condition, struct strings columns) {
    struct strings unmet = condition_unmet(arena, condition);
    for (size_t i = 0; i < unmet.count; i++) {
        const char *column = condition_column(arena, unmet.items[i]);
        if (!column || same(unmet.items[i], condition->values.items[0])) continue;
        if (field_named(column) < FIELD_COUNT || strings_find(columns, column) >= 0) return unmet.items[i];
    }
    return NULL;
}

int condition_refuse_joined(struct arena *arena, const struct condition *condition, struct strings columns,
                            struct error *err) {
    const char *joined = condition_joined(arena, condition, columns);
    if (!joined) return 0;
    return error_mistake(err,
                         "--where: \"%s\" is no value of %s; a comma lists values of one column, so for two "
                         "conditions, give --where twice",
                         joined, condition->column);
}

const char *condition_suggest_node(struct arena *arena, const struct condition *condition,
                                   struct strings columns) {
    if (field_named(condition->column) != FIELD_HOST || strings_find(columns, "on_node") < 0) return NULL;
    struct strings unmet = condition_unmet(arena, condition);
    if (!unmet.count) return NULL;
    return arena_printf(arena, "the scheduler's name for a node is in on_node, so try --where %s",
                        arena_printf(arena, condition->relation == IS_ONE_OF ? "on_node=%s" : "'on_node!=%s'",
                                     strings_join(arena, unmet, ",")));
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
