#include "aggregate/report/choices.h"

#include "aggregate/views/names.h"

static bool *only_column(struct arena *arena, const struct section *section, size_t column) {
    bool *given = ARENA_NEW(arena, bool, section->summary.column_count);
    given[column] = true;
    return given;
}

/* In weak scaling the problem grows with the tasks, so their number is no choice either. */
static bool sets_the_problem(struct arena *arena, const struct layout *layout, size_t column) {
    const struct section *section = layout->section;
    if (section_states_problem(section, column)) return true;
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (layout->follows[i] && section_states_problem(section, i) &&
            section_determines(section, only_column(arena, section, column), i))
            return true;
    return false;
}

struct strings choices_guess(struct arena *arena, const struct layout *layout) {
    const struct section *section = layout->section;
    struct strings choices = {0};
    for (size_t i = 0; i < section->summary.column_count; i++) {
        const struct summary_column *column = &section->summary.columns[i];
        bool is_setting = column->role != ROLE_TAG || same(column->name, field_names[FIELD_TOOLCHAIN]);
        if (is_setting && section_varies(section, i) && !layout->follows[i] &&
            !sets_the_problem(arena, layout, i))
            strings_add(arena, &choices, column->name);
    }
    return choices;
}

struct strings choices_of_matrix(struct arena *arena, const struct layout *layout) {
    struct strings both = {0};
    struct strings choices = {0};
    for (size_t i = 0; i < layout->section->summary.column_count; i++) {
        if (!layout->slots.has[i] && !layout->series.has[i]) continue;
        strings_add(arena, &both, layout->section->summary.columns[i].name);
        if (!sets_the_problem(arena, layout, i)) strings_add(arena, &choices, both.items[both.count - 1]);
    }
    return choices.count ? choices : both;
}

static struct ranked divide_columns(struct arena *arena, const struct layout *layout,
                                    struct strings choices) {
    const struct summary *summary = &layout->section->summary;
    struct ranked ranked = {.is_chosen = ARENA_NEW(arena, bool, summary->column_count),
                            .is_held = ARENA_NEW(arena, bool, summary->column_count)};
    for (size_t i = 0; i < summary->column_count; i++) {
        if (!section_varies(layout->section, i)) continue;
        ranked.is_chosen[i] = strings_find(choices, summary->columns[i].name) >= 0;
        ranked.is_held[i] = !ranked.is_chosen[i] && !layout->follows[i];
    }
    /* Two problems are never rivals, even if the problem changes only with a choice. */
    for (size_t i = 0; i < summary->column_count; i++)
        if (layout->follows[i] && !ranked.is_chosen[i] && section_states_problem(layout->section, i) &&
            !section_determines(layout->section, ranked.is_held, i))
            ranked.is_held[i] = true;
    ranked.chosen = layout_names(arena, layout, ranked.is_chosen);
    ranked.held = layout_names(arena, layout, ranked.is_held);
    return ranked;
}

/* The chosen columns, and those that merely change with them. */
static struct strings varying_columns(struct arena *arena, const struct layout *layout,
                                      const struct ranked *ranked) {
    const struct summary *summary = &layout->section->summary;
    struct strings names = {0};
    for (size_t i = 0; i < summary->column_count; i++)
        if (ranked->is_chosen[i] || (layout->follows[i] && !ranked->is_held[i]))
            strings_add(arena, &names, summary->columns[i].name);
    return names;
}

struct ranked choices_rank(struct arena *arena, const struct layout *layout, size_t metric,
                           struct strings choices) {
    const struct section *section = layout->section;
    struct ranked ranked = divide_columns(arena, layout, choices);
    if (!ranked.chosen.count) return ranked;
    struct summary own = section_summary_of_metric(arena, section, metric);
    struct dataset listener = source_listener(arena, section->source);
    struct error err = {0};
    const enum standing *of_row =
        best_find(arena, &listener, &own, varying_columns(arena, layout, &ranked), &err);
    error_clear(&err);
    ranked.needs_direction = !of_row;
    if (!of_row) return ranked;
    /* Where every value is alone in its family, nothing was chosen. */
    size_t best_count = 0;
    for (size_t i = 0; i < own.row_count; i++) best_count += of_row[i] == STANDING_BEST;
    if (!best_count || best_count == own.row_count) return ranked;
    ranked.standings = ARENA_NEW(arena, enum standing, own.group_count);
    for (size_t i = 0; i < own.row_count; i++) ranked.standings[own.rows[i].group] = of_row[i];
    return ranked;
}

static const char *with_and(struct arena *arena, struct strings names) {
    if (names.count == 1) return names.items[0];
    struct strings first = {.items = names.items, .count = names.count - 1};
    return arena_printf(arena, "%s and %s", strings_join(arena, first, ", "), names.items[first.count]);
}

const char *choices_describe(struct arena *arena, const struct ranked *ranked) {
    const char *chosen = with_and(arena, ranked->chosen);
    if (!ranked->held.count) return chosen;
    return arena_printf(arena, "%s for each value of %s", chosen, with_and(arena, ranked->held));
}
