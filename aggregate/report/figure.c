#include "aggregate/report/figure.h"

#include "aggregate/report/plot_limits.h"
#include "aggregate/views/names.h"

#include <math.h>

enum { MOST_WHISKERS_OF_LINE = 24 };

const char *metric_title(struct arena *arena, const struct section *section, size_t metric) {
    const struct summary_metric *own = &section->summary.metrics[metric];
    bool has_one_unit =
        !*own->unit && own->unit_column >= 0 && !section_varies(section, (size_t)own->unit_column);
    return name_with_unit(arena, own->name,
                          has_one_unit ? summary_value(&section->summary, 0, (size_t)own->unit_column)
                                       : own->unit);
}

static const char *joined_names(struct arena *arena, const struct layout *layout, const bool *chosen) {
    return strings_join(arena, layout_names(arena, layout, chosen), ", ");
}

static const char *x_title(struct arena *arena, const struct layout *layout) {
    if (layout->x < 0) return joined_names(arena, layout, layout->slots.has);
    const struct summary_column *column = &layout->section->summary.columns[layout->x];
    enum quantity quantity = layout->section->quantities[layout->x];
    if (quantity == QUANTITY_ORDER) return arena_printf(arena, "%s, oldest first", column->name);
    if (quantity == QUANTITY_DATE) return layout_is_history(layout) ? "date" : column->name;
    /* Values such as 2 kB and 5 ms are placed by their bytes and seconds. */
    const char *last = column->levels.items[column->levels.count - 1];
    const char *unit = last + strlen(last) - 1;
    return name_with_unit(arena, column->name, same(unit, "B") || same(unit, "s") ? unit : "");
}

static enum quantity x_quantity(const struct layout *layout) {
    for (size_t i = 0; layout->slots.column_count == 1 && i < layout->section->summary.column_count; i++)
        if (layout->slots.has[i]) return layout->section->quantities[i];
    return QUANTITY_WORD;
}

struct figure figure_start(struct arena *arena, const struct figure_request *request, const char *title) {
    const struct layout *layout = request->layout;
    struct figure figure = {.kind = layout->x < 0 ? FIGURE_BARS : FIGURE_LINES,
                            .style = request->style,
                            .title = title,
                            .x_title = x_title(arena, layout),
                            .series_title = joined_names(arena, layout, layout->series.has),
                            .x_quantity = x_quantity(layout),
                            .has_own_scales = layout_is_history(layout) || layout->has_unlike_units};
    struct strings all = layout_names(arena, layout, layout->follows);
    struct strings followers = {0};
    /* That labels differ in their revision surprises nobody. */
    for (size_t i = 0; i < all.count; i++)
        if (!same(all.items[i], field_names[FIELD_REVISION])) strings_add(arena, &followers, all.items[i]);
    if (followers.count)
        strings_add(arena, &figure.notes,
                    arena_printf(arena, "%s %s along with the columns shown.",
                                 strings_join(arena, followers, ", "),
                                 followers.count > 1 ? "change" : "changes"));
    if (layout->older_labels)
        strings_add(arena, &figure.omissions,
                    arena_printf(arena, "the %zu oldest label%s", layout->older_labels,
                                 plural(layout->older_labels)));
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

const char *describe_ratio(struct arena *arena, double ratio) {
    if (ratio >= 10) return arena_printf(arena, "×%.3g", ratio);
    return arena_printf(arena, "%s%.0f%%", ratio < 1 ? "−" : "+", fabs(ratio - 1) * 100);
}

const char *describe_value(struct arena *arena, const struct plot_value *value) {
    const struct statistics *all = value->statistics;
    const char *number = number_label(arena, value->value);
    const char *interval = "";
    if (value->interval_level)
        interval = arena_printf(arena, "%d%% interval %s to %s", value->interval_level,
                                number_label(arena, value->low), number_label(arena, value->high));
    if (!all || all->count == 1) return *interval ? arena_printf(arena, "%s (%s)", number, interval) : number;
    return arena_printf(arena, "%s (median of %zu, %s to %s%s%s)", number, all->count,
                        number_label(arena, all->min), number_label(arena, all->max), *interval ? "; " : "",
                        interval);
}

struct plot_value plot_value_of(const struct summary_row *row, struct figure_style style) {
    const struct statistics *all = &row->statistics;
    bool has_interval = !style.shows_range && !isnan(all->median_low);
    return (struct plot_value){.count = all->count,
                               .value = all->median,
                               .low = has_interval ? all->median_low : all->min,
                               .high = has_interval ? all->median_high : all->max,
                               .interval_level = has_interval ? MEDIAN_INTERVAL_LEVEL : 0,
                               .statistics = all};
}

struct plot_value *plot_values_of(struct arena *arena, const struct figure_request *request) {
    const struct summary *summary = &request->layout->section->summary;
    struct plot_value *values = ARENA_NEW(arena, struct plot_value, summary->group_count);
    for (const struct summary_row *row = summary->rows; row < summary->rows + summary->row_count; row++)
        if (row->metric == request->metric) values[row->group] = plot_value_of(row, request->style);
    return values;
}

static const char *slot_label(struct arena *arena, const struct layout *layout, size_t group) {
    if (layout->x >= 0) return section_value(arena, layout->section, group, (size_t)layout->x);
    if (layout->wishes.is_matrix) return facet_values(arena, layout, &layout->slots, group);
    return facet_label(arena, layout, &layout->slots, group, true);
}

struct plot_mark plot_mark_make(struct arena *arena, const struct layout *layout, size_t group,
                                struct plot_value value, const char *name) {
    const struct section *section = layout->section;
    return (struct plot_mark){.series = layout->series.of_group[group],
                              .slot = layout->slots.of_group[group],
                              .x = layout->x < 0 ? NAN : section_size(section, group, (size_t)layout->x),
                              .y = value,
                              .label = slot_label(arena, layout, group),
                              .hover = arena_printf(arena, "%s: %s%s", name, describe_value(arena, &value),
                                                    describe_group(arena, section, group))};
}

/* Seven colours and five shapes give 35 pairs. */
struct series_style series_style_at(size_t position) {
    return (struct series_style){.colour = position, .shape = position, .dashes = position / COLOUR_COUNT};
}

/* Where two columns make the series, the colour stands for one, and the dashes and the shape for the other.
 */
static struct series_style series_style_of(const struct layout *layout, size_t group) {
    const struct section *section = layout->section;
    struct series_style plain = series_style_at(layout->series.of_group[group]);
    if (layout->series.column_count != 2) return plain;
    size_t columns[2] = {0};
    size_t counts[2] = {0};
    size_t found = 0;
    for (size_t i = 0; i < section->summary.column_count && found < 2; i++) {
        if (!layout->series.has[i]) continue;
        columns[found] = i;
        counts[found++] = section->summary.columns[i].levels.count;
    }
    size_t wide = counts[1] > counts[0];
    if (counts[wide] > COLOUR_COUNT || counts[!wide] > DASHES_COUNT || layout->series.count == counts[wide])
        return plain;
    size_t other = section_level(section, group, columns[!wide]);
    return (struct series_style){
        .colour = section_level(section, group, columns[wide]), .shape = other, .dashes = other};
}

static size_t longest_line(const struct figure *figure) {
    size_t longest = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        size_t length = 0;
        for (size_t i = 0; i < panel->count; i++) {
            length = i && panel->marks[i].series == panel->marks[i - 1].series ? length + 1 : 1;
            if (length > longest) longest = length;
        }
    }
    return longest;
}

bool figure_has_a_line(const struct figure *figure) {
    return longest_line(figure) > 1;
}

/* The legend's title names the column, so "unroll=4" can be "4". */
static const char *series_label(struct arena *arena, const struct layout *layout, size_t group) {
    if (layout->wishes.is_matrix) return facet_values(arena, layout, &layout->series, group);
    const char *label = facet_label(arena, layout, &layout->series, group, true);
    if (layout->series.column_count != 1) return label;
    struct text rest = text_of(label);
    return text_skip(&rest, joined_names(arena, layout, layout->series.has)) && text_skip(&rest, "=")
               ? rest.data
               : label;
}

static void add_mark(struct arena *arena, const struct layout *layout, size_t group, struct plot_value value,
                     struct figure *figure, struct panel *panel) {
    struct plot_mark mark = plot_mark_make(arena, layout, group, value, figure->y_title);
    if (figure->style.spread == SPREAD_NONE) mark.y.low = mark.y.high = mark.y.value;
    *ARENA_PUSH(arena, panel->marks, panel->count) = mark;
    struct figure_series *series = &figure->series[mark.series];
    if (series->label) return;
    series->style = series_style_of(layout, group);
    series->label = series_label(arena, layout, group);
}

void figure_fill(struct arena *arena, const struct figure_request *request, const struct plot_value *values,
                 struct figure *figure) {
    const struct panel_groups *kept =
        plot_limits_apply(arena, request->layout, values, request->most_marks, figure);
    for (size_t i = 0; i < figure->panel_count; i++)
        for (const uint32_t *group = kept[i].groups; group < kept[i].groups + kept[i].count; group++)
            add_mark(arena, request->layout, *group, values[*group], figure, &figure->panels[i]);
    enum spread *spread = &figure->style.spread;
    if (*spread == SPREAD_CHOSEN)
        *spread = longest_line(figure) > MOST_WHISKERS_OF_LINE ? SPREAD_BANDS : SPREAD_WHISKERS;
    if (*spread == SPREAD_BANDS && figure->kind != FIGURE_LINES) *spread = SPREAD_WHISKERS;
}

const char *figure_explain_spread(struct arena *arena, const struct figure *figure) {
    int level = 0;
    bool has_range = false;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
            if (mark->y.interval_level) level = mark->y.interval_level;
            has_range |= !mark->y.interval_level && mark->y.statistics && mark->y.count > 1;
        }
    }
    if (figure->style.spread == SPREAD_NONE || (!level && !has_range)) return "";
    const char *marks = figure->style.spread == SPREAD_BANDS ? "Bands" : "Whiskers";
    if (!level) return arena_printf(arena, " %s span the minimum to the maximum.", marks);
    return arena_printf(arena, " %s are %d%% confidence intervals%s.", marks, level,
                        has_range ? ", or the minimum to the maximum where there are too few measurements"
                                  : "");
}

const char *ask_for_direction(struct arena *arena, const char *purpose, const char *option,
                              const char *metric) {
    return arena_printf(arena, "%s, say which way %s is better: --%s %s=higher or --%s %s=lower", purpose,
                        metric, option, metric, option, metric);
}

const char *step_verdict(const struct history_step *step) {
    return step->verdict == CHANGE_BETTER || step->verdict == CHANGE_WORSE ? change_names[step->verdict] : "";
}
