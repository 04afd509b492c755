#include "aggregate/report/figure.h"

#include "aggregate/report/plot_limits.h"
#include "aggregate/stats/baseline.h"
#include "aggregate/views/names.h"

#include <math.h>

static const char *metric_title(struct arena *arena, const struct layout *layout, size_t metric) {
    const struct summary_metric *own = &layout->section->summary.metrics[metric];
    return name_with_unit(arena, own->name, own->unit);
}

static const char *joined_names(struct arena *arena, const struct layout *layout, const bool *chosen) {
    return strings_join(arena, layout_names(arena, layout, chosen), ", ");
}

/* Values such as 2 kB and 5 ms are placed by their bytes and seconds. */
static const char *with_base_unit(struct arena *arena, const struct summary_column *column) {
    const char *last = column->levels.items[column->levels.count - 1], *unit = last + strlen(last) - 1;
    return name_with_unit(arena, column->name, same(unit, "B") || same(unit, "s") ? unit : "");
}

static struct figure figure_start(struct arena *arena, const struct layout *layout, const char *title) {
    struct figure figure = {.kind = layout->x < 0 ? FIGURE_BARS : FIGURE_LINES,
                            .title = title,
                            .x_title = joined_names(arena, layout, layout->slots.has),
                            .series_title = joined_names(arena, layout, layout->series.has),
                            .x_counts_bytes = layout->x >= 0 && layout->section->counts_bytes[layout->x]};
    if (layout->x >= 0) figure.x_title = with_base_unit(arena, &layout->section->summary.columns[layout->x]);
    const char *followers = joined_names(arena, layout, layout->follows);
    if (*followers)
        strings_add(arena, &figure.notes,
                    arena_printf(arena, "Changing with the other columns: %s.", followers));
    return figure;
}

/* Names all that varies, followers too, so that a mark can be found in the summary. */
const char *describe_group(struct arena *arena, const struct section *section, size_t group) {
    struct buffer words = {.arena = arena};
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (section_varies(section, i) && *summary_value(&section->summary, group, i))
            buffer_printf(&words, "%s%s=%s", words.length ? ", " : "\n", section->summary.columns[i].name,
                          section_value(arena, section, group, i));
    return buffer_string(&words);
}

const char *describe_value(struct arena *arena, const struct statistics *all) {
    const char *median = number_label(arena, all->median);
    if (all->count == 1) return median;
    return arena_printf(arena, "%s (median of %zu, %s to %s)", median, all->count,
                        number_label(arena, all->min), number_label(arena, all->max));
}

static struct plot_mark *add_mark(struct arena *arena, const struct layout *layout, struct panel *panel,
                                  const struct summary_row *row, const char *name) {
    const struct section *section = layout->section;
    size_t group = row->group, x = (size_t)layout->x;
    struct plot_mark *mark = ARENA_PUSH(arena, panel->marks, panel->count);
    *mark = (struct plot_mark){
        .series = layout->series.of_group[group],
        .slot = layout->slots.of_group[group],
        .x = layout->x < 0 ? NAN : section->sizes[x][section_level(section, group, x)],
        .value = row->statistics.median,
        .low = row->statistics.min,
        .high = row->statistics.max,
        .label = layout->x < 0 ? facet_label(arena, layout, &layout->slots, group, true)
                               : section_value(arena, section, group, x),
        .hover = arena_printf(arena, "%s: %s%s", name, describe_value(arena, &row->statistics),
                              describe_group(arena, section, group))};
    return mark;
}

static const struct pick *start_panels(struct arena *arena, const struct layout *layout,
                                       const struct summary_row *const *rows, size_t most_groups,
                                       struct figure *figure) {
    const struct pick *picks = pick_groups(arena, layout, rows, most_groups, figure);
    figure->panels = ARENA_NEW(arena, struct panel, figure->panel_count);
    for (size_t i = 0; i < figure->panel_count; i++)
        figure->panels[i].title = facet_label(arena, layout, &layout->panels, picks[i].groups[0], false);
    return picks;
}

static const char *explain_spread(struct arena *arena, size_t fewest, size_t most) {
    if (most <= 1) return "Each value is one measurement.";
    const char *range = fewest < most ? arena_printf(arena, "%zu to ", fewest) : "";
    return arena_printf(arena, "Medians of %s%zu measurements; whiskers span the minimum to the maximum.",
                        range, most);
}

static void fill(struct arena *arena, const struct layout *layout, const struct summary_row *const *rows,
                 size_t most_marks, struct figure *figure) {
    const struct pick *picks = start_panels(arena, layout, rows, most_marks, figure);
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < figure->panel_count; i++) {
        for (const uint32_t *group = picks[i].groups; group < picks[i].groups + picks[i].count; group++) {
            size_t series =
                add_mark(arena, layout, &figure->panels[i], rows[*group], figure->y_title)->series;
            size_t count = rows[*group]->statistics.count;
            fewest = count < fewest ? count : fewest, most = count > most ? count : most;
            if (!figure->series[series])
                figure->series[series] = facet_label(arena, layout, &layout->series, *group, true);
        }
    }
    figure->meaning = explain_spread(arena, fewest, most);
}

static bool has_a_line(const struct figure *figure) {
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 1; i < panel->count; i++)
            if (panel->marks[i].series == panel->marks[i - 1].series) return true;
    return false;
}

static struct figure plain_figure(struct arena *arena, const struct layout *layout, size_t metric,
                                  size_t most_marks) {
    const struct summary *summary = &layout->section->summary;
    const struct summary_row **rows = section_rows(arena, layout->section, metric);
    enum direction direction = DIRECTION_UNKNOWN;
    for (size_t i = 0; !direction && i < summary->group_count; i++)
        direction = rows[i] ? rows[i]->direction : direction;
    const char *better[] = {"", ", higher is better", ", lower is better"};
    struct figure figure = figure_start(
        arena, layout, arena_printf(arena, "%s%s", summary->metrics[metric].name, better[direction]));
    figure.y_title = metric_title(arena, layout, metric);
    fill(arena, layout, rows, most_marks, &figure);
    return figure;
}

/* A metric that few groups have may fit the section's layout badly, and then gets its own. */
struct figure figure_of_metric(struct arena *arena, const struct layout *layout, size_t metric,
                               size_t most_marks) {
    const struct section *whole = layout->section;
    struct figure figure = plain_figure(arena, layout, metric, most_marks);
    bool is_legible = figure.kind == FIGURE_LINES ? has_a_line(&figure) : figure.panel_count == 1;
    if (!whole->has_values[metric] || (is_legible && !figure.omissions.count)) return figure;
    struct section part = section_with_values(arena, whole, metric);
    if (part.summary.group_count == whole->summary.group_count) return figure;
    struct layout own = layout_make(arena, &part, layout->wishes);
    figure = plain_figure(arena, &own, metric, most_marks);
    struct strings settled = section_constants(arena, &part, whole);
    if (settled.count)
        strings_add(arena, &figure.notes,
                    arena_printf(arena, "It has values only for %s.", strings_join(arena, settled, ", ")));
    return figure;
}

struct figure figure_of_phases(struct arena *arena, const struct layout *layout, size_t most_marks) {
    enum { MOST_PHASES = 16 };
    const struct summary *summary = &layout->section->summary;
    const struct summary_row **phases[MOST_PHASES],
        **any = ARENA_NEW(arena, const struct summary_row *, summary->group_count);
    struct figure figure = figure_start(arena, layout, "Time in each phase");
    size_t count = 0;
    for (size_t i = 0; i < summary->metric_count; i++) {
        const char *name = summary->metrics[i].name;
        if (!name_is_phase(name) || !layout->section->has_values[i]) continue;
        if (count == MOST_PHASES) {
            strings_add(arena, &figure.omissions, arena_printf(arena, "the phases from %s on", name));
            break;
        }
        phases[count] = section_rows(arena, layout->section, i);
        for (size_t group = 0; group < summary->group_count; group++)
            if (phases[count][group]) any[group] = phases[count][group];
        figure.series[count++] = arena_copy(arena, name + strlen("t_"), strlen(name) - strlen("t__us"));
    }
    if (count < 2) return figure;
    struct layout stacks = layout_for_stacks(arena, layout);
    figure.kind = FIGURE_STACKS, figure.series_title = "phase", figure.y_title = "time (µs)";
    figure.x_title = joined_names(arena, &stacks, stacks.slots.has);
    figure.meaning =
        "Each part is the median of a phase, and the number is their sum. Each panel has its own scale.";
    const struct pick *picks = start_panels(arena, &stacks, any, most_marks / count, &figure);
    for (size_t i = 0; i < figure.panel_count; i++)
        for (const uint32_t *group = picks[i].groups; group < picks[i].groups + picks[i].count; group++)
            for (uint32_t phase = 0; phase < count; phase++)
                if (phases[phase][*group])
                    add_mark(arena, &stacks, &figure.panels[i], phases[phase][*group],
                             metric_title(arena, layout, phases[phase][*group]->metric))
                        ->series = phase;
    return figure;
}

/* The section with the rows of one metric alone, each of which has its speedup as its only value. */
static struct section speedups(struct arena *arena, const struct layout *layout, size_t metric, size_t base,
                               struct figure *figure) {
    struct section section = *layout->section;
    struct summary *summary = &section.summary;
    const struct summary_row **rows = section_rows(arena, &section, metric);
    summary->rows = NULL, summary->row_count = 0;
    for (size_t i = 0; i < summary->group_count; i++)
        if (rows[i]) *ARENA_PUSH(arena, summary->rows, summary->row_count) = *rows[i];
    const struct summary_column *column = &summary->columns[layout->x];
    struct condition baseline = {.column = column->name, .values = {column->levels.items + base, 1}};
    struct dataset listener = {.arena = arena}; /* its remarks are for the figure, not for stderr */
    struct error err = {0};
    const struct scaling *scalings = scaling_against(arena, &listener, summary, &baseline, &err);
    const char *name = summary->metrics[metric].name;
    if (!scalings)
        figure->obstacle = arena_printf(
            arena, "For the speedup of %s, say which way is better: --y %s=higher or --y %s=lower.", name,
            name, name);
    error_clear(&err);
    size_t lacking = 0;
    for (size_t i = 0; i < summary->row_count; i++) {
        double speedup = scalings ? scalings[i].speedup : NAN;
        summary->rows[i].statistics = (struct statistics){.count = !isnan(speedup),
                                                          .min = speedup,
                                                          .median = speedup,
                                                          .mean = speedup,
                                                          .stddev = NAN,
                                                          .max = speedup};
        lacking += isnan(speedup);
    }
    if (lacking)
        strings_add(arena, &figure->omissions,
                    arena_printf(arena, "%zu point%s with nothing to compare at %s=%s", lacking,
                                 plural(lacking), column->name, baseline.values.items[0]));
    return section;
}

struct figure figure_of_speedup(struct arena *arena, const struct layout *layout, size_t metric,
                                size_t most_marks) {
    const struct summary_column *column = &layout->section->summary.columns[layout->x];
    const double *sizes = layout->section->sizes[layout->x];
    struct figure figure =
        figure_start(arena, layout,
                     arena_printf(arena, "Speedup of %s over %s",
                                  layout->section->summary.metrics[metric].name, column->name));
    size_t base = 0;
    while (base < column->levels.count && !(sizes[base] > 0)) base++;
    if (base + 1 >= column->levels.count) return figure;
    struct section section = speedups(arena, layout, metric, base, &figure);
    const struct summary_row **rows = section_rows(arena, &section, metric);
    for (size_t i = 0; i < section.summary.group_count; i++)
        if (section_level(&section, i, (size_t)layout->x) < base) rows[i] = NULL;
    figure.y_title = "speedup", figure.ideal_from = sizes[base];
    fill(arena, layout, rows, most_marks, &figure);
    const char *work = summary_work(&section.summary, 0);
    figure.meaning = arena_printf(
        arena, "Ratios of medians, against %s=%s. %s", column->name, column->levels.items[base],
        *work ? arena_printf(
                    arena, "Times count per unit of work, which grows with %s. The dashed line is the ideal.",
                    work)
              : "The dashed line is the ideal for a fixed amount of work.");
    if (!has_a_line(&figure)) figure.panel_count = 0;
    return figure;
}
