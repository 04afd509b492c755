#include "aggregate/stats/baseline.h"

#include "aggregate/scan/walk.h"

enum { SAMPLED_PARTS = 64 };

static bool begins_with_column(struct dataset *data, const char *typed) {
    const char *name = condition_column(data->arena, typed);
    if (!name) return false;
    struct error err = {0};
    if (!data->results.count) walk_survey(data, SAMPLED_PARTS, false, &err);
    error_clear(&err);
    bool is_column = dataset_check_column(data, NULL, name, &err) == 0;
    error_clear(&err);
    return is_column;
}

static struct strings split_at_columns(struct dataset *data, const char *typed) {
    struct strings pieces = strings_split(data->arena, typed, ',');
    struct strings parts = {0};
    for (size_t i = 0; i < pieces.count; i++) {
        if (!i || begins_with_column(data, pieces.items[i])) {
            strings_add(data->arena, &parts, pieces.items[i]);
            continue;
        }
        const char **last = &parts.items[parts.count - 1];
        *last = arena_printf(data->arena, "%s,%s", *last, pieces.items[i]);
    }
    if (!parts.count) strings_add(data->arena, &parts, typed);
    return parts;
}

static int add_value(struct arena *arena, const char *typed, struct baseline *baseline, struct error *err) {
    const char *column = condition_column(arena, typed);
    const char *sign = strpbrk(typed, "=<>");
    if (!column || *sign != '=' || sign[-1] == '!')
        return error_mistake(err, "--baseline %s: expected COLUMN=VALUE", typed);
    if (strings_find(baseline->columns, column) >= 0)
        return error_mistake(err, "--baseline takes one value of %s", column);
    strings_add(arena, &baseline->columns, column);
    strings_add(arena, &baseline->values, sign + 1);
    return 0;
}

int baseline_parse(struct dataset *data, struct strings typed, struct baseline *baseline, struct error *err) {
    *baseline = (struct baseline){0};
    for (size_t i = 0; i < typed.count; i++) {
        struct strings parts = split_at_columns(data, typed.items[i]);
        for (size_t j = 0; j < parts.count; j++)
            if (add_value(data->arena, parts.items[j], baseline, err) < 0) return -1;
    }
    return 0;
}

const char *baseline_name(struct arena *arena, const struct baseline *baseline) {
    struct strings parts = {0};
    for (size_t i = 0; i < baseline->columns.count; i++)
        strings_add(arena, &parts,
                    arena_printf(arena, "%s=%s", baseline->columns.items[i], baseline->values.items[i]));
    return strings_join(arena, parts, ",");
}

static int refuse_value(struct arena *arena, const struct dataset *data, const struct summary_column *column,
                        const char *value, struct error *err) {
    struct strings pieces = strings_split(arena, value, ',');
    for (size_t i = 1; i < pieces.count; i++) {
        const char *name = condition_column(arena, pieces.items[i]);
        if (name && dataset_check_column(data, "baseline", name, err) < 0) return -1;
    }
    if (pieces.count > 1)
        return error_mistake(err, "--baseline takes one value of %s, and no row has \"%s\"", column->name,
                             value);
    const char *nearest = strings_nearest(column->levels, value);
    return error_mistake(err, "--baseline: no row has %s=%s%s", column->name, value,
                         nearest ? arena_printf(arena, "; did you mean \"%s\"?", nearest) : "");
}

static long find_level(struct arena *arena, const struct dataset *data, const struct summary_column *column,
                       const char *value, struct error *err) {
    struct condition wanted = condition_of_value(arena, column->name, value);
    long found = -1;
    for (size_t i = 0; i < column->levels.count; i++) {
        if (!condition_holds(&wanted, text_of(column->levels.items[i]))) continue;
        if (found >= 0) return error_mistake(err, "--baseline takes one value of %s", column->name);
        found = (long)i;
    }
    return found >= 0 ? found : refuse_value(arena, data, column, value, err);
}

const bool *baseline_groups(struct arena *arena, const struct dataset *data, const struct summary *summary,
                            const struct baseline *baseline, struct error *err) {
    bool *has_values = ARENA_NEW(arena, bool, summary->group_count);
    for (size_t group = 0; group < summary->group_count; group++) has_values[group] = true;
    for (size_t i = 0; i < baseline->columns.count; i++) {
        size_t column = (size_t)summary_find_column(summary, baseline->columns.items[i]);
        long level = find_level(arena, data, &summary->columns[column], baseline->values.items[i], err);
        if (level < 0) return NULL;
        for (size_t group = 0; group < summary->group_count; group++)
            has_values[group] &= summary->levels[group * summary->column_count + column] == level;
    }
    for (size_t group = 0; group < summary->group_count; group++)
        if (has_values[group]) return has_values;
    error_mistake(err, "--baseline: no row has all of %s", baseline_name(arena, baseline));
    return NULL;
}
