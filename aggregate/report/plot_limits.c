#include "aggregate/report/plot_limits.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PANELS = 24, MOST_BARS = 64, MOST_OF_LINE = 400, FEWEST_OF_LINE = 16 };

struct picker {
    const struct layout *layout;
    size_t most_groups;
    size_t in_other_series, without_x, thinned, cut_bars;
};

static bool is_drawable(struct picker *picker, size_t group) {
    const struct layout *layout = picker->layout;
    if (layout->series.of_group[group] >= MOST_SERIES) return picker->in_other_series++, false;
    if (layout->x < 0) return true;
    bool has_x =
        !isnan(layout->section->sizes[layout->x][section_level(layout->section, group, (size_t)layout->x)]);
    picker->without_x += !has_x;
    return has_x;
}

static size_t run_end(const struct pick *pick, const struct facet *facet, size_t first) {
    size_t end = first;
    while (end < pick->count && facet->of_group[pick->groups[end]] == facet->of_group[pick->groups[first]])
        end++;
    return end;
}

/* Keeps both ends of each line, and evenly spaced points between them. */
static void thin_lines(struct picker *picker, struct pick *pick) {
    const struct facet *series = &picker->layout->series;
    size_t lines = 1, kept = 0;
    for (size_t first = 0; (first = run_end(pick, series, first)) < pick->count;) lines++;
    size_t most = picker->most_groups / lines;
    most = most > MOST_OF_LINE ? MOST_OF_LINE : most < FEWEST_OF_LINE ? FEWEST_OF_LINE : most;
    for (size_t first = 0, end; first < pick->count; first = end) {
        size_t length = (end = run_end(pick, series, first)) - first;
        for (size_t i = 0; i < length && i < most; i++)
            pick->groups[kept++] = pick->groups[first + (length <= most ? i : i * (length - 1) / (most - 1))];
    }
    pick->count = kept;
}

static int compare_places(const void *a, const void *b) {
    const struct pick *left = a, *right = b;
    return (left->groups > right->groups) - (left->groups < right->groups);
}

static int compare_fullness(const void *a, const void *b) {
    const struct pick *left = a, *right = b;
    return left->count != right->count ? (left->count < right->count ? 1 : -1) : compare_places(a, b);
}

static size_t fit_panels(struct picker *picker, struct pick *picks, size_t count) {
    qsort(picks, count, sizeof *picks, compare_fullness);
    size_t kept = 0;
    for (size_t groups = 0; kept < count && kept < MOST_PANELS; kept++) {
        struct pick *pick = &picks[kept];
        size_t before = pick->count;
        if (picker->layout->x >= 0)
            thin_lines(picker, pick);
        else if (pick->count > MOST_BARS)
            pick->count = MOST_BARS;
        if ((groups += pick->count) > picker->most_groups && kept) break;
        *(picker->layout->x >= 0 ? &picker->thinned : &picker->cut_bars) += before - pick->count;
    }
    qsort(picks, kept, sizeof *picks, compare_places);
    return kept;
}

static void omit(struct arena *arena, struct figure *figure, size_t count, const char *noun,
                 const char *which) {
    if (count)
        strings_add(arena, &figure->omissions,
                    arena_printf(arena, "%zu %s%s %s", count, noun, plural(count), which));
}

struct pick *pick_groups(struct arena *arena, const struct layout *layout,
                         const struct summary_row *const *rows, size_t most_groups, struct figure *figure) {
    struct picker picker = {layout, .most_groups = most_groups};
    size_t group_count = layout->section->summary.group_count, count = 0;
    struct pick all = {ARENA_NEW(arena, uint32_t, group_count), 0}, *picks = NULL;
    for (size_t i = 0; i < group_count; i++)
        if (rows[layout->order[i]] && is_drawable(&picker, layout->order[i]))
            all.groups[all.count++] = layout->order[i];
    for (size_t first = 0, end; first < all.count; first = end) {
        end = run_end(&all, &layout->panels, first);
        *ARENA_PUSH(arena, picks, count) = (struct pick){all.groups + first, end - first};
    }
    figure->panel_count = count ? fit_panels(&picker, picks, count) : 0;
    omit(arena, figure, count - figure->panel_count, "panel",
         arena_printf(arena, "of %zu (the fullest are shown)", count));
    omit(arena, figure, picker.in_other_series, "value",
         arena_printf(arena, "of the series after the first %d of %zu", MOST_SERIES, layout->series.count));
    omit(arena, figure, picker.thinned, "point", "between the evenly spaced ones that are shown");
    omit(arena, figure, picker.cut_bars, "bar",
         arena_printf(arena, "after the first %d of a panel", MOST_BARS));
    omit(arena, figure, picker.without_x, "point", "with no value for the x axis");
    return picks;
}
