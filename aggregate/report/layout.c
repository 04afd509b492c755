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
    bool is_usual = planner->section->quantities[column] == QUANTITY_BYTES || own->role == ROLE_RESOURCE;
    return 2 * own->levels.count + (is_usual ? 3 : 0);
}

static long choose_x(const struct planner *planner) {
    const struct timeline *timeline = &planner->section->timeline;
    if (timeline->is_history && !planner->pinned[timeline->column]) return timeline->column;
    bool *unbound = ARENA_NEW(planner->arena, bool, planner->width);
    for (size_t i = 0; i < planner->width; i++)
        unbound[i] = planner->kept[i] && (is_number(planner, i) || is_tag(planner, i));
    for (size_t i = 0; i < planner->width; i++) {
        size_t column = planner->order[i];
        if (!unbound[column] || is_tag(planner, column) || planner->pinned[column]) continue;
        unbound[column] = !section_determines(planner->section, unbound, column);
    }
    long best = -1;
    size_t best_worth = 0;
    for (size_t i = 0; i < planner->width; i++) {
        size_t worth =
            unbound[i] && !is_tag(planner, i) && !planner->pinned[i] ? worth_as_x(planner, unbound, i) : 0;
        if (worth <= best_worth) continue;
        best = (long)i;
        best_worth = worth;
    }
    return best;
}

static bool is_along_time(const struct planner *planner) {
    return planner->x >= 0 && quantity_is_time(planner->section->quantities[planner->x]);
}

/* A word that changes part of the way along a line, as a method may with the size, must break the line. In a
 * history, so must a number. */
static bool word_may_go(const struct planner *planner, size_t column) {
    if (planner->x < 0 || planner->is_matrix) return true;
    bool *others = flags_like(planner->arena, planner->kept, planner->width);
    others[planner->x] = false;
    if (section_determines(planner->section, others, column)) return true;
    return !is_along_time(planner) && section_determines(planner->section, others, (size_t)planner->x);
}

static bool may_go(const struct planner *planner, size_t column) {
    const char *name = planner->columns[column].name;
    if (is_tag(planner, column) && !same(name, field_names[FIELD_SOURCE])) {
        bool *tags = ARENA_NEW(planner->arena, bool, planner->width);
        for (size_t i = 0; i < planner->width; i++) tags[i] = planner->kept[i] && is_tag(planner, i);
        return !name_is_one_of(name, "site gpu") && section_determines(planner->section, tags, column);
    }
    return section_determines(planner->section, planner->kept, column) &&
           ((is_number(planner, column) && !is_along_time(planner)) || word_may_go(planner, column));
}

static void drop_followers(struct planner *planner) {
    for (size_t i = 0; i < planner->width; i++) {
        size_t column = planner->order[i];
        if (planner->kept[column] && !planner->pinned[column] && (long)column != planner->x)
            planner->kept[column] = !may_go(planner, column);
    }
}

/* Words go before numbers. */
static size_t worth_by_width(const struct planner *planner, size_t column) {
    return 2 * planner->columns[column].levels.count + (is_number(planner, column) ? 0 : 3);
}

/* The user varied it in order to compare its values: it is no column of the output, and names no problem. */
static bool is_compared(const struct planner *planner, size_t column) {
    const struct section_source *source = planner->section->source;
    enum role role = source->summary->columns[column].role;
    bool is_output = planner->section->summary.series[0] && (role == ROLE_KEY || role == ROLE_RESULT);
    return !is_output && !section_states_problem(planner->section, column);
}

enum candidates { ANY_PARAMETER, COMPARED_PARAMETER, OTHER_PARAMETER };

/* Moves the parameter with the most levels, up to `most`, from `rest` to `to`. */
static bool move_widest(const struct planner *planner, bool *rest, bool *to, size_t most,
                        enum candidates among) {
    long best = -1;
    for (size_t i = 0; i < planner->width; i++) {
        if (!rest[i] || is_tag(planner, i) || planner->columns[i].levels.count > most) continue;
        if (among != ANY_PARAMETER && is_compared(planner, i) != (among == COMPARED_PARAMETER)) continue;
        if (best < 0 || worth_by_width(planner, i) > worth_by_width(planner, (size_t)best)) best = (long)i;
    }
    if (best < 0) return false;
    rest[best] = false;
    to[best] = true;
    return true;
}

static bool move_all(const struct planner *planner, bool *rest, bool *to, bool only_tags) {
    bool moved = false;
    for (size_t i = 0; i < planner->width; i++) {
        if (!rest[i] || (only_tags && !is_tag(planner, i))) continue;
        rest[i] = false;
        to[i] = true;
        moved = true;
    }
    return moved;
}

/* Numbers the combinations of the chosen columns, and returns how many there are. Labels count by their age.
 */
static size_t number_combinations(struct arena *arena, const struct section *section, const bool *chosen,
                                  uint32_t *numbers) {
    const struct summary *summary = &section->summary;
    size_t width = summary->column_count;
    size_t *level_counts = ARENA_NEW(arena, size_t, width);
    for (size_t i = 0; i < width; i++) level_counts[i] = chosen[i] ? summary->columns[i].levels.count : 0;
    struct ranking ranking = {.positions = summary->levels,
                              .count = summary->group_count,
                              .width = width,
                              .level_counts = level_counts};
    long labels = section->timeline.column;
    if (labels >= 0 && chosen[labels]) {
        uint32_t *positions = ARENA_NEW(arena, uint32_t, summary->group_count * width);
        memcpy(positions, summary->levels, summary->group_count * width * sizeof *positions);
        for (size_t i = (size_t)labels; i < summary->group_count * width; i += width)
            positions[i] = section->timeline.ranks[positions[i]];
        ranking.positions = positions;
    }
    return ranking_number(ranking, numbers);
}

static size_t count_combinations(const struct section *section, const bool *chosen) {
    struct arena scratch = {0};
    size_t count = number_combinations(&scratch, section, chosen,
                                       ARENA_NEW(&scratch, uint32_t, section->summary.group_count));
    arena_free(&scratch);
    return count;
}

/* Sites, and what the user varied in order to compare it, share a panel as long as it stays legible. */
static void choose_series(const struct planner *planner, bool *rest, bool *series, bool has_axis) {
    bool has_series = move_all(planner, rest, series, true);
    for (;;) {
        size_t room = FEW_SERIES / (has_series ? count_combinations(planner->section, series) : 1);
        if (!move_widest(planner, rest, series, room, COMPARED_PARAMETER)) break;
        has_series = true;
    }
    if (has_series || move_widest(planner, rest, series, FEW_SERIES, ANY_PARAMETER)) return;
    if (has_axis) move_widest(planner, rest, series, MOST_SERIES, ANY_PARAMETER);
}

/* Bars that are to be compared lie side by side, so the slots are for a problem if there is one. */
static bool choose_slots(const struct planner *planner, bool *rest, bool *slots) {
    bool has_many = false;
    for (size_t i = 0; i < planner->width; i++)
        has_many |= rest[i] && !is_tag(planner, i) && planner->columns[i].levels.count > FEW_SERIES;
    return (!has_many && move_widest(planner, rest, slots, SIZE_MAX, OTHER_PARAMETER)) ||
           move_widest(planner, rest, slots, SIZE_MAX, ANY_PARAMETER) || move_all(planner, rest, slots, true);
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
    size_t width = summary->column_count;
    struct facet facet = {.has = has,
                          .implies = ARENA_NEW(arena, bool, width),
                          .count = 1,
                          .of_group = ARENA_NEW(arena, uint32_t, summary->group_count)};
    for (size_t i = 0; i < width; i++) facet.column_count += has[i];
    if (!facet.column_count) return facet;
    facet.count = number_combinations(arena, layout->section, has, facet.of_group);
    for (size_t i = 0, implied = 0; i < width && implied < MOST_IMPLIED; i++) {
        if (!layout->follows[i] || same(summary->columns[i].name, field_names[FIELD_REVISION])) continue;
        facet.implies[i] = section_determines(layout->section, has, i);
        implied += facet.implies[i];
    }
    return facet;
}

static const uint32_t *order_groups(struct arena *arena, const struct layout *layout) {
    const struct facet *facets[] = {&layout->panels, layout->x < 0 ? &layout->slots : &layout->series,
                                    layout->x < 0 ? &layout->series : &layout->slots};
    size_t count = layout->section->summary.group_count;
    size_t width = COUNT_OF(facets);
    size_t level_counts[COUNT_OF(facets)];
    uint32_t *positions = ARENA_NEW(arena, uint32_t, count * width);
    for (size_t i = 0; i < width; i++) {
        level_counts[i] = facets[i]->count;
        for (size_t group = 0; group < count; group++)
            positions[group * width + i] = facets[i]->of_group[group];
    }
    return ranking_sort(
        arena, (struct ranking){
                   .positions = positions, .count = count, .width = width, .level_counts = level_counts});
}

static long pin(struct planner *planner, const char *name) {
    long column = name ? summary_find_column(&planner->section->summary, name) : -1;
    if (column < 0 || (!planner->kept[column] && !*planner->columns[column].levels.items[0])) return -1;
    planner->kept[column] = planner->pinned[column] = true;
    return column;
}

static struct layout arrange(struct arena *arena, const struct section *section, struct wishes wishes) {
    size_t width = section->summary.column_count;
    bool *series = ARENA_NEW(arena, bool, width);
    bool *slots = ARENA_NEW(arena, bool, width);
    bool has_series = false;
    struct planner planner = {.arena = arena,
                              .section = section,
                              .columns = section->summary.columns,
                              .width = width,
                              .kept = ARENA_NEW(arena, bool, width),
                              .pinned = ARENA_NEW(arena, bool, width),
                              .is_matrix = wishes.is_matrix};
    for (size_t i = 0; i < width; i++) {
        planner.kept[i] = section_varies(section, i);
        planner.pinned[i] = planner.kept[i] && planner.columns[i].is_unit;
    }
    order_followers(&planner);
    for (size_t i = 0; i < wishes.series.count; i++) {
        long column = pin(&planner, wishes.series.items[i]);
        if (column >= 0) has_series = series[column] = true;
    }
    planner.x = pin(&planner, wishes.x);
    if (planner.x < 0) planner.x = choose_x(&planner);
    drop_followers(&planner);

    bool has_axis = planner.x >= 0 && section->sizes[planner.x] && !wishes.is_matrix;
    struct layout layout = {.section = section,
                            .wishes = wishes,
                            .x = has_axis ? planner.x : -1,
                            .follows = ARENA_NEW(arena, bool, width)};
    bool *rest = ARENA_NEW(arena, bool, width);
    for (size_t i = 0; i < width; i++) {
        layout.follows[i] = section_varies(section, i) && !planner.kept[i];
        slots[i] = (long)i == planner.x;
        rest[i] = planner.kept[i] && !slots[i] && !series[i] && !planner.columns[i].is_unit;
    }
    if (planner.x < 0 && !choose_slots(&planner, rest, slots)) name_lone_bar(&planner, series, slots);
    if (!has_series) choose_series(&planner, rest, series, has_axis);
    if (wishes.one_panel) move_all(&planner, rest, series, false);
    /* Seconds and bytes never share an axis. */
    for (size_t i = 0; i < width; i++) {
        if (!planner.kept[i] || !planner.columns[i].is_unit) continue;
        rest[i] = true;
        layout.has_unlike_units = true;
    }
    layout.panels = facet_make(arena, &layout, rest);
    layout.series = facet_make(arena, &layout, series);
    layout.slots = facet_make(arena, &layout, slots);
    layout.order = order_groups(arena, &layout);
    return layout;
}

static bool labels_have_room(const struct layout *layout) {
    long labels = layout->section->timeline.column;
    if (labels < 0 || labels == layout->x) return true;
    if (layout->panels.has[labels]) return layout->panels.count <= MOST_PANELS;
    if (layout->series.has[labels] && layout->series.count > MOST_SERIES) return false;
    if (layout->x >= 0 || (!layout->series.has[labels] && !layout->slots.has[labels])) return true;
    if (layout->wishes.is_matrix) return layout->slots.count <= MOST_SERIES;
    return layout->section->summary.group_count <= MOST_BARS * layout->panels.count;
}

/* The most labels that have room, found by halving. One always stays. */
static size_t count_labels_with_room(const struct section *section, struct wishes wishes) {
    size_t enough = 1;
    size_t too_many = section->summary.columns[section->timeline.column].levels.count;
    while (too_many - enough > 1) {
        struct arena scratch = {0};
        size_t count = (enough + too_many) / 2;
        struct section part = section_newest(&scratch, section, count);
        struct layout layout = arrange(&scratch, &part, wishes);
        if (labels_have_room(&layout))
            enough = count;
        else
            too_many = count;
        arena_free(&scratch);
    }
    return enough;
}

struct layout layout_make(struct arena *arena, const struct section *section, struct wishes wishes) {
    struct layout layout = arrange(arena, section, wishes);
    if (labels_have_room(&layout)) return layout;
    size_t count = count_labels_with_room(section, wishes);
    struct section *part = ARENA_NEW(arena, struct section, 1);
    *part = section_newest(arena, section, count);
    layout = arrange(arena, part, wishes);
    layout.older_labels = section->summary.columns[section->timeline.column].levels.count - count;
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
    stacks.x = -1;
    stacks.series = facet_make(arena, layout, flags_like(arena, NULL, summary->column_count));
    if (panel_for_each_x) stacks.panels = layout->slots;
    if (layout->x >= 0 && !panel_for_each_x)
        stacks.panels = facet_make(arena, layout, joined);
    else
        stacks.slots = facet_make(arena, layout, joined);
    stacks.order = order_groups(arena, &stacks);
    return stacks;
}
