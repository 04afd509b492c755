#include "aggregate/report/metric_figure.h"

#include "aggregate/report/choices.h"
#include "aggregate/report/plot_limits.h"
#include "aggregate/views/names.h"

static const char *title_with_direction(struct arena *arena, const struct section *section, size_t metric) {
    static const char *const endings[] = {[DIRECTION_UNKNOWN] = "",
                                          [DIRECTION_HIGHER] = ", higher is better",
                                          [DIRECTION_LOWER] = ", lower is better"};
    return arena_printf(arena, "%s%s", section->summary.metrics[metric].name,
                        endings[section_direction(section, metric)]);
}

static const char *explain_medians(struct arena *arena, const struct figure *figure) {
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
            if (mark->y.count < fewest) fewest = mark->y.count;
            if (mark->y.count > most) most = mark->y.count;
        }
    }
    if (most <= 1) return "Each value is one measurement.";
    const char *range = fewest < most ? arena_printf(arena, "%zu to ", fewest) : "";
    return arena_printf(arena, "Medians of %s%zu measurements.%s", range, most,
                        figure_explain_spread(arena, figure));
}

static void mark_steps(const struct section *section, size_t metric, struct plot_value *values) {
    const struct history *history = &section->source->history;
    for (const struct history_step *step = history->steps; step != history->steps + history->step_count;
         step++) {
        const struct summary_row *row = &section->source->summary->rows[step->row];
        long group = row->metric == metric ? section_find_group(section, row->group) : -1;
        if (group < 0 || !(step->ratio > 0)) continue;
        values[group].step_ratio = step->ratio;
        values[group].step_verdict = step_verdict(step);
    }
}

static struct figure plain_figure(struct arena *arena, const struct figure_request *request) {
    const struct section *section = request->layout->section;
    struct figure figure =
        figure_start(arena, request, title_with_direction(arena, section, request->metric));
    struct plot_value *values = plot_values_of(arena, request);
    if (layout_is_history(request->layout)) mark_steps(section, request->metric, values);
    figure.y_title = metric_title(arena, section, request->metric);
    figure_fill(arena, request, values, &figure);
    figure.meaning = explain_medians(arena, &figure);
    if (figure.has_own_scales && figure.panel_count > 1)
        strings_add(arena, &figure.notes, "Each panel has its own scale.");
    return figure;
}

/* A metric that few groups have may fit the section's layout badly, and then gets its own. */
struct figure figure_of_metric(struct arena *arena, const struct figure_request *request) {
    const struct section *whole = request->layout->section;
    struct figure figure = plain_figure(arena, request);
    bool is_legible = figure.kind == FIGURE_LINES ? figure_has_a_line(&figure) : figure.panel_count == 1;
    if (!whole->has_values[request->metric] || (is_legible && !figure.omissions.count)) return figure;
    struct section part = section_with_values(arena, whole, request->metric);
    if (part.summary.group_count == whole->summary.group_count) return figure;
    struct layout layout = layout_make(arena, &part, request->layout->wishes);
    layout.older_labels += request->layout->older_labels;
    struct figure_request own = *request;
    own.layout = &layout;
    figure = plain_figure(arena, &own);
    struct strings settled = section_constants(arena, &part, whole);
    if (settled.count)
        strings_add(arena, &figure.notes,
                    arena_printf(arena, "It has values only for %s.", strings_join(arena, settled, ", ")));
    return figure;
}

struct figure figure_of_heat_map(struct arena *arena, const struct figure_request *request,
                                 struct strings choices) {
    const struct layout *layout = request->layout;
    const struct section *section = layout->section;
    const char *name = section->summary.metrics[request->metric].name;
    struct figure figure = figure_start(arena, request, "");
    figure.kind = FIGURE_HEAT_MAP;
    figure.style.spread = SPREAD_NONE;
    figure.title = arena_printf(arena, "%s over %s and %s", name, figure.x_title, figure.series_title);
    figure.y_title = metric_title(arena, section, request->metric);
    struct plot_value *values = plot_values_of(arena, request);
    if (!choices.count) choices = choices_of_matrix(arena, layout);
    struct ranked best = choices_rank(arena, layout, request->metric, choices);
    for (size_t i = 0; best.standings && i < section->summary.group_count; i++)
        values[i].standing = best.standings[i];
    figure_fill(arena, request, values, &figure);
    figure.meaning = explain_medians(arena, &figure);
    if (best.standings)
        strings_add(arena, &figure.notes,
                    arena_printf(arena, "A solid frame marks the best %s.", choices_describe(arena, &best)));
    else if (best.needs_direction)
        figure.obstacle = ask_for_direction(arena, "To mark the best cell", "y", name);
    return figure;
}

enum { MOST_PHASES = 16 };

struct phases {
    const struct summary_row **rows[MOST_PHASES]; /* for each phase and group */
    size_t count;
    struct plot_value *any; /* a value for each group that has some phase */
};

static struct phases find_phases(struct arena *arena, const struct section *section, struct figure *figure) {
    const struct summary *summary = &section->summary;
    struct phases phases = {.any = ARENA_NEW(arena, struct plot_value, summary->group_count)};
    for (size_t i = 0; i < summary->metric_count; i++) {
        const char *name = summary->metrics[i].name;
        if (!name_is_phase(name) || !section->has_values[i]) continue;
        if (phases.count == MOST_PHASES) {
            strings_add(arena, &figure->omissions, arena_printf(arena, "the phases from %s on", name));
            break;
        }
        const struct summary_row **rows = section_rows(arena, section, i);
        for (size_t group = 0; group < summary->group_count; group++)
            phases.any[group].count += rows[group] != NULL;
        figure->series[phases.count] = (struct figure_series){
            .label = arena_copy(arena, name + strlen("t_"), strlen(name) - strlen("t__us")),
            .style = series_style_at(phases.count)};
        phases.rows[phases.count++] = rows;
    }
    return phases;
}

static void add_stack(struct arena *arena, const struct layout *layout, const struct phases *phases,
                      size_t group, struct panel *panel) {
    for (uint32_t phase = 0; phase < phases->count; phase++) {
        const struct summary_row *row = phases->rows[phase][group];
        if (!row) continue;
        struct plot_mark mark =
            plot_mark_make(arena, layout, group, plot_value_of(row, (struct figure_style){0}),
                           metric_title(arena, layout->section, row->metric));
        mark.series = phase;
        *ARENA_PUSH(arena, panel->marks, panel->count) = mark;
    }
}

struct figure figure_of_phases(struct arena *arena, const struct figure_request *request) {
    struct figure figure = figure_start(arena, request, "Time in each phase");
    struct phases phases = find_phases(arena, request->layout->section, &figure);
    if (phases.count < 2) return figure;
    struct layout stacks = layout_for_stacks(arena, request->layout);
    figure.kind = FIGURE_STACKS;
    figure.style = (struct figure_style){0};
    figure.series_title = "phase";
    figure.y_title = "time (µs)";
    figure.meaning =
        "Each part is the median of a phase, and the number is their sum. Each panel has its own scale.";
    const struct panel_groups *kept =
        plot_limits_apply(arena, &stacks, phases.any, request->most_marks / phases.count, &figure);
    for (size_t i = 0; i < figure.panel_count; i++)
        for (size_t j = 0; j < kept[i].count; j++)
            add_stack(arena, &stacks, &phases, kept[i].groups[j], &figure.panels[i]);
    return figure;
}
