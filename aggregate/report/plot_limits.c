#include "aggregate/report/plot_limits.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OF_LINE = 400, FEWEST_OF_LINE = 16 };
enum { SAMPLE_OF_HEAT_MAPS = 6 }; /* they are large, so a few do where not all have room */
enum { SURE_PANELS = 4 };         /* lines are thinned so that this many panels have room */

struct limits {
    const struct layout *layout;
    const struct plot_value *values;
    size_t most_groups;
    size_t in_other_series, in_other_columns, without_x, thinned, cut_bars; /* the groups that are left out */
};

static bool is_drawable(struct limits *limits, size_t group) {
    const struct layout *layout = limits->layout;
    if (layout->series.of_group[group] >= MOST_SERIES)
        limits->in_other_series++;
    else if (layout->wishes.is_matrix && layout->slots.of_group[group] >= MOST_SERIES)
        limits->in_other_columns++;
    else if (layout->x >= 0 && isnan(section_size(layout->section, group, (size_t)layout->x)))
        limits->without_x++;
    else
        return true;
    return false;
}

static bool is_notable(const struct plot_value *value) {
    return value->step_ratio != 0 || value->standing == STANDING_BEST;
}

static size_t run_end(const struct panel_groups *panel, const struct facet *facet, size_t first) {
    size_t end = first;
    while (end < panel->count && facet->of_group[panel->groups[end]] == facet->of_group[panel->groups[first]])
        end++;
    return end;
}

/* Keeps both ends of each line, its steps, and evenly spaced points between them. */
static void thin_lines(const struct limits *limits, struct panel_groups *panel, size_t panel_count) {
    const struct facet *series = &limits->layout->series;
    size_t lines = 1;
    for (size_t end = run_end(panel, series, 0); end < panel->count; end = run_end(panel, series, end))
        lines++;
    size_t most = limits->most_groups / lines / (panel_count < SURE_PANELS ? panel_count : SURE_PANELS);
    most = most > MOST_OF_LINE ? MOST_OF_LINE : most < FEWEST_OF_LINE ? FEWEST_OF_LINE : most;
    size_t kept = 0;
    for (size_t first = 0; first < panel->count;) {
        size_t length = run_end(panel, series, first) - first;
        for (size_t i = 0, spaced = 0; i < length; i++) {
            bool is_spaced = length <= most || i == spaced * (length - 1) / (most - 1);
            spaced += is_spaced;
            if (is_spaced || is_notable(&limits->values[panel->groups[first + i]]))
                panel->groups[kept++] = panel->groups[first + i];
        }
        first += length;
    }
    panel->count = kept;
}

static int compare_places(const void *a, const void *b) {
    const struct panel_groups *left = a;
    const struct panel_groups *right = b;
    return (left->groups > right->groups) - (left->groups < right->groups);
}

static int compare_worth(const void *a, const void *b) {
    const struct panel_groups *left = a;
    const struct panel_groups *right = b;
    if (left->is_notable != right->is_notable) return left->is_notable ? -1 : 1;
    if (left->count != right->count) return left->count < right->count ? 1 : -1;
    return compare_places(a, b);
}

static size_t fit_panels(struct limits *limits, struct panel_groups *panels, size_t count) {
    const struct layout *layout = limits->layout;
    qsort(panels, count, sizeof *panels, compare_worth);
    size_t most = layout->wishes.is_matrix && count > MOST_PANELS ? SAMPLE_OF_HEAT_MAPS : MOST_PANELS;
    size_t kept = 0;
    for (size_t groups = 0; kept < count && kept < most; kept++) {
        struct panel_groups *panel = &panels[kept];
        size_t before = panel->count;
        if (layout->x >= 0)
            thin_lines(limits, panel, count);
        else if (panel->count > MOST_BARS && !layout->wishes.is_matrix)
            panel->count = MOST_BARS;
        groups += panel->count;
        if (groups > limits->most_groups && kept) break;
        if (layout->x >= 0)
            limits->thinned += before - panel->count;
        else
            limits->cut_bars += before - panel->count;
    }
    /* Once panels are left out, their order says little, and those with findings stay in front. */
    if (kept == count) qsort(panels, kept, sizeof *panels, compare_places);
    return kept;
}

static void omit(struct arena *arena, struct figure *figure, size_t count, const char *noun,
                 const char *which) {
    if (count)
        strings_add(arena, &figure->omissions,
                    arena_printf(arena, "%zu %s%s %s", count, noun, plural(count), which));
}

static void list_omissions(struct arena *arena, const struct limits *limits, size_t panel_count,
                           struct figure *figure) {
    const struct layout *layout = limits->layout;
    omit(arena, figure, panel_count - figure->panel_count, "panel",
         arena_printf(arena, "of %zu (those with findings and the fullest are shown)", panel_count));
    omit(arena, figure, limits->in_other_series, "value",
         arena_printf(arena, "of the %s after the first %d of %zu",
                      layout->wishes.is_matrix ? "rows" : "series", MOST_SERIES, layout->series.count));
    omit(arena, figure, limits->in_other_columns, "value",
         arena_printf(arena, "of the columns after the first %d of %zu", MOST_SERIES, layout->slots.count));
    omit(arena, figure, limits->thinned, "point", "between the evenly spaced ones that are shown");
    omit(arena, figure, limits->cut_bars, "bar",
         arena_printf(arena, "after the first %d of a panel", MOST_BARS));
    omit(arena, figure, limits->without_x, "point", "with no value for the x axis");
}

struct panel_groups *plot_limits_apply(struct arena *arena, const struct layout *layout,
                                       const struct plot_value *values, size_t most_groups,
                                       struct figure *figure) {
    struct limits limits = {.layout = layout, .values = values, .most_groups = most_groups};
    size_t group_count = layout->section->summary.group_count;
    struct panel_groups all = {.groups = ARENA_NEW(arena, uint32_t, group_count)};
    for (size_t i = 0; i < group_count; i++)
        if (values[layout->order[i]].count && is_drawable(&limits, layout->order[i]))
            all.groups[all.count++] = layout->order[i];
    struct panel_groups *panels = NULL;
    size_t count = 0;
    for (size_t first = 0; first < all.count;) {
        struct panel_groups *panel = ARENA_PUSH(arena, panels, count);
        *panel = (struct panel_groups){.groups = all.groups + first,
                                       .count = run_end(&all, &layout->panels, first) - first};
        for (size_t i = 0; i < panel->count; i++) panel->is_notable |= is_notable(&values[panel->groups[i]]);
        first += panel->count;
    }
    size_t kept = panels ? fit_panels(&limits, panels, count) : 0;
    figure->panel_count = kept;
    figure->panels = ARENA_NEW(arena, struct panel, kept);
    for (size_t i = 0; i < kept; i++)
        figure->panels[i].title = facet_label(arena, layout, &layout->panels, panels[i].groups[0], false);
    list_omissions(arena, &limits, count, figure);
    return panels;
}
