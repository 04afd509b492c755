#include "aggregate/report/layout.h"

#include "aggregate/stats/levels.h"
#include "aggregate/views/names.h"

enum { FEW_SERIES = 8, MOST_IMPLIED = 3 };

struct planner {
    struct arena *arena;
    const struct section *section;
    const struct summary_column *columns;
    size_t width;
    bool *kept, *pinned; /* the kept columns tell all groups apart, and the pinned ones stay among them */
    size_t *order;       /* the likeliest followers first */
    long x;
    bool is_matrix;
};

static bool *flags_like(struct arena *arena, const bool *model, size_t width) {
    bool *flags = ARENA_NEW(arena, bool, width);
    for (size_t i = 0; model && i < width; i++) flags[i] = model[i];
    return flags;
}

static bool is_tag(const struct planner *planner, size_t column) {
    return planner->columns[column].role == ROLE_TAG;
}

static bool is_number(const struct planner *planner, size_t column) {
    return planner->section->sizes[column] && !is_tag(planner, column);
}

/* Derived values and resources come last among the columns, and numbers follow words more often than words
 * follow numbers. But what changes together with `nodes` is taken to follow that. */
static void order_followers(struct planner *planner) {
    planner->order = ARENA_NEW(planner->arena, size_t, planner->width);
    for (size_t rank = 0, count = 0; rank < 4; rank++) {
        for (size_t i = planner->width; i-- > 0;) {
            size_t own = is_tag(planner, i)       ? 3
                         : !is_number(planner, i) ? 2
                                                  : same(planner->columns[i].name, "nodes");
            if (own == rank) planner->order[count++] = i;
        }
    }
}

static size_t worth_as_x(const struct planner *planner, const bool *numbers, size_t column) {
    const struct summary_column *own = &planner->columns[column];
    if (own->role == ROLE_RESOURCE && planner->section->sizes[column][0] == 0) return 0;
    /* Two values that go with two words are better shown under those words. */
    bool *others = flags_like(planner->arena, numbers, planner->width);
    for (size_t i = 0; i < planner->width; i++) others[i] |= planner->kept[i] && !is_number(planner, i);
    if (own->levels.count < 3 && section_determines(planner->section, others, column)) return 0;
    if (name_is_one_of(own->name, "dataset device peer index id seed"))
        return own->levels.count > MOST_SERIES;
    bool is_usual = planner->section->counts_bytes[column] || own->role == ROLE_RESOURCE;
    return 2 * own->levels.count + (is_usual ? 3 : 0);
}

static long choose_x(const struct planner *planner) {
    bool *unbound = ARENA_NEW(planner->arena, bool, planner->width);
    for (size_t i = 0; i < planner->width; i++)
        unbound[i] = planner->kept[i] && (is_number(planner, i) || is_tag(planner, i));
    for (size_t i = 0; i < planner->width; i++) {
        size_t column = planner->order[i];
        if (!unbound[column] || is_tag(planner, column) || planner->pinned[column]) continue;
        unbound[column] = !section_determines(planner->section, unbound, column);
    }
    long best = -1;
    for (size_t i = 0, best_worth = 0; i < planner->width; i++) {
        size_t worth =
            unbound[i] && !is_tag(planner, i) && !planner->pinned[i] ? worth_as_x(planner, unbound, i) : 0;
        if (worth > best_worth) best = (long)i, best_worth = worth;
    }
    return best;
}

/* A word that changes part of the way along a line, as a method may with the size, must break the line. */
static bool word_may_go(const struct planner *planner, size_t column) {
    if (planner->x < 0 || planner->is_matrix) return true;
    planner->kept[planner->x] = false;
    bool may = section_determines(planner->section, planner->kept, column) ||
               section_determines(planner->section, planner->kept, (size_t)planner->x);
    planner->kept[planner->x] = true;
    return may;
}

static bool may_go(const struct planner *planner, size_t column) {
    const char *name = planner->columns[column].name;
    if (is_tag(planner, column) && !same(name, field_names[FIELD_SOURCE])) {
        bool *tags = ARENA_NEW(planner->arena, bool, planner->width);
        for (size_t i = 0; i < planner->width; i++) tags[i] = planner->kept[i] && is_tag(planner, i);
        return !name_is_one_of(name, "site gpu") && section_determines(planner->section, tags, column);
    }
    return section_determines(planner->section, planner->kept, column) &&
           (is_number(planner, column) || word_may_go(planner, column));
}

static void drop_followers(struct planner *planner) {
    for (size_t i = 0; i < planner->width; i++) {
        size_t column = planner->order[i];
        if (planner->kept[column] && !planner->pinned[column] && (long)column != planner->x)
            planner->kept[column] = !may_go(planner, column);
    }
}

/* Moves the parameter with the most levels, up to `most`, from `rest` to `to`. Words go before numbers. */
static bool move_widest(const struct planner *planner, bool *rest, bool *to, size_t most) {
    size_t best = 0, best_worth = 0;
    for (size_t i = 0; i < planner->width; i++) {
        size_t levels = planner->columns[i].levels.count,
               worth = 2 * levels + (is_number(planner, i) ? 0 : 3);
        if (rest[i] && !is_tag(planner, i) && levels <= most && worth > best_worth)
            best = i, best_worth = worth;
    }
    if (best_worth) rest[best] = false, to[best] = true;
    return best_worth;
}

static bool move_all(const struct planner *planner, bool *rest, bool *to, bool only_tags) {
    bool moved = false;
    for (size_t i = 0; i < planner->width; i++)
        if (rest[i] && (!only_tags || is_tag(planner, i))) rest[i] = false, moved = to[i] = true;
    return moved;
}

/* Where nothing else varies, a bar is labelled with its site, or else with the first value that it has. */
static void name_lone_bar(const struct planner *planner, const bool *series, bool *slots) {
    for (size_t i = 0; i < planner->width; i++) {
        const struct summary_column *column = &planner->columns[i];
        slots[i] = !series[i] && column->levels.count == 1 && *column->levels.items[0] &&
                   !same(column->name, field_names[FIELD_SWEEP]);
        if (slots[i]) return;
    }
}

static struct facet facet_make(struct arena *arena, const struct layout *layout, bool *has) {
    const struct summary *summary = &layout->section->summary;
    size_t width = summary->column_count, *level_counts = ARENA_NEW(arena, size_t, width);
    struct facet facet = {.has = has,
                          .implies = ARENA_NEW(arena, bool, width),
                          .count = 1,
                          .of_group = ARENA_NEW(arena, uint32_t, summary->group_count)};
    for (size_t i = 0; i < width; i++)
        if (has[i]) level_counts[i] = summary->columns[i].levels.count, facet.column_count++;
    if (!facet.column_count) return facet;
    facet.count = ranking_number((struct ranking){summary->levels, summary->group_count, width, level_counts},
                                 facet.of_group);
    for (size_t i = 0, implied = 0; i < width && implied < MOST_IMPLIED; i++)
        if (layout->follows[i] && !same(summary->columns[i].name, field_names[FIELD_REVISION]))
            implied += facet.implies[i] = section_determines(layout->section, has, i);
    return facet;
}

static const uint32_t *order_groups(struct arena *arena, const struct layout *layout) {
    const struct facet *facets[] = {&layout->panels, layout->x < 0 ? &layout->slots : &layout->series,
                                    layout->x < 0 ? &layout->series : &layout->slots};
    size_t count = layout->section->summary.group_count, width = COUNT_OF(facets),
           level_counts[COUNT_OF(facets)];
    uint32_t *positions = ARENA_NEW(arena, uint32_t, count * width);
    for (size_t i = 0; i < width; i++) {
        level_counts[i] = facets[i]->count;
        for (size_t group = 0; group < count; group++)
            positions[group * width + i] = facets[i]->of_group[group];
    }
    return ranking_sort(arena, (struct ranking){positions, count, width, level_counts});
}

static long pin(struct planner *planner, const char *name) {
    long column = name ? summary_find_column(&planner->section->summary, name) : -1;
    if (column < 0 || (!planner->kept[column] && !*planner->columns[column].levels.items[0])) return -1;
    planner->kept[column] = planner->pinned[column] = true;
    return column;
}

struct layout layout_make(struct arena *arena, const struct section *section, struct wishes wishes) {
    size_t width = section->summary.column_count;
    bool *series = ARENA_NEW(arena, bool, width), *slots = ARENA_NEW(arena, bool, width), has_series = false;
    struct planner planner = {arena,
                              section,
                              section->summary.columns,
                              width,
                              .kept = ARENA_NEW(arena, bool, width),
                              .pinned = ARENA_NEW(arena, bool, width),
                              .is_matrix = wishes.is_matrix};
    for (size_t i = 0; i < width; i++) planner.kept[i] = section_varies(section, i);
    order_followers(&planner);
    for (size_t i = 0; i < wishes.series.count; i++) {
        long column = pin(&planner, wishes.series.items[i]);
        if (column >= 0) has_series = series[column] = true;
    }
    if ((planner.x = pin(&planner, wishes.x)) < 0) planner.x = choose_x(&planner);
    drop_followers(&planner);

    struct layout layout = {section, wishes,
                            .x = planner.x >= 0 && section->sizes[planner.x] ? planner.x : -1,
                            .follows = ARENA_NEW(arena, bool, width)};
    bool *rest = ARENA_NEW(arena, bool, width);
    for (size_t i = 0; i < width; i++) {
        layout.follows[i] = section_varies(section, i) && !planner.kept[i];
        slots[i] = (long)i == planner.x;
        rest[i] = planner.kept[i] && !slots[i] && !series[i];
    }
    if (planner.x < 0 && !move_widest(&planner, rest, slots, SIZE_MAX) &&
        !move_all(&planner, rest, slots, true))
        name_lone_bar(&planner, series, slots);
    if (!has_series && !move_all(&planner, rest, series, true) &&
        !move_widest(&planner, rest, series, FEW_SERIES) && layout.x >= 0)
        move_widest(&planner, rest, series, MOST_SERIES);
    if (wishes.one_panel) move_all(&planner, rest, series, false);
    layout.panels = facet_make(arena, &layout, rest);
    layout.series = facet_make(arena, &layout, series);
    layout.slots = facet_make(arena, &layout, slots);
    layout.order = order_groups(arena, &layout);
    return layout;
}

struct layout layout_for_stacks(struct arena *arena, const struct layout *layout) {
    const struct summary *summary = &layout->section->summary;
    /* Times grow with a size by powers of ten, so each size needs a scale, and so a panel, of its own. */
    bool panel_for_each_x = layout->x >= 0 && summary->columns[layout->x].role != ROLE_RESOURCE &&
                            layout->panels.column_count + layout->series.column_count;
    const struct facet *partner = layout->x >= 0 ? &layout->panels : &layout->slots;
    bool *joined = flags_like(arena, partner->has, summary->column_count);
    for (size_t i = 0; i < summary->column_count; i++) joined[i] |= layout->series.has[i];
    struct layout stacks = *layout;
    stacks.x = -1, stacks.series = facet_make(arena, layout, flags_like(arena, NULL, summary->column_count));
    if (panel_for_each_x) stacks.panels = layout->slots;
    *(layout->x >= 0 && !panel_for_each_x ? &stacks.panels : &stacks.slots) =
        facet_make(arena, layout, joined);
    stacks.order = order_groups(arena, &stacks);
    return stacks;
}

/* The folders that all files share say nothing. They are sorted, so the first and the last tell. */
static const char *short_path(struct strings paths, const char *path) {
    const char *first = paths.items[0], *last = paths.items[paths.count - 1];
    size_t shared = 0;
    for (size_t i = 0; first[i] && first[i] == last[i] && first[i] == path[i]; i++)
        if (first[i] == '/') shared = i + 1;
    return path + shared;
}

static const char *column_label(struct arena *arena, const struct section *section, size_t group,
                                size_t column, bool bare) {
    const struct summary_column *own = &section->summary.columns[column];
    const char *value = section_value(arena, section, group, column);
    if (!*value) return own->role == ROLE_TAG ? NULL : arena_printf(arena, "no %s", own->name);
    if (same(own->name, field_names[FIELD_SOURCE])) return short_path(own->levels, value);
    bool explains_itself = section->sizes[column] ? bare && section->counts_bytes[column]
                           : bare                 ? !name_is_one_of(value, "true false yes no on off none")
                                                  : own->role == ROLE_TAG;
    return explains_itself ? value : arena_printf(arena, "%s=%s", own->name, value);
}

static const char *columns_label(struct arena *arena, const struct section *section, const bool *chosen,
                                 size_t group, bool bare) {
    struct strings parts = {0};
    for (size_t i = 0; i < section->summary.column_count; i++) {
        const char *part = chosen[i] ? column_label(arena, section, group, i, bare) : NULL;
        if (part) strings_add(arena, &parts, part);
    }
    return strings_join(arena, parts, ", ");
}

const char *facet_label(struct arena *arena, const struct layout *layout, const struct facet *facet,
                        size_t group, bool bare) {
    const char *label = columns_label(arena, layout->section, facet->has, group, bare),
               *implied = columns_label(arena, layout->section, facet->implies, group, false);
    if (!*label && facet->column_count)
        label = arena_printf(arena, "no %s",
                             strings_join(arena, layout_names(arena, layout, facet->has), " or "));
    return *implied ? arena_printf(arena, "%s (%s)", label, implied) : label;
}

struct strings layout_names(struct arena *arena, const struct layout *layout, const bool *chosen) {
    struct strings names = {0};
    for (size_t i = 0; i < layout->section->summary.column_count; i++)
        if (chosen[i]) strings_add(arena, &names, layout->section->summary.columns[i].name);
    return names;
}
