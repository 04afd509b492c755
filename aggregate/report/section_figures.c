#include "aggregate/report/section_figures.h"

#include "aggregate/report/choices.h"
#include "aggregate/report/legend.h"
#include "aggregate/report/metric_figure.h"
#include "aggregate/report/peers.h"
#include "aggregate/report/plot.h"
#include "aggregate/views/names.h"

enum { MOST_METRICS = 12, BYTES_OF_MARK = 280, MOST_MARKS = 2000, FEWEST_MARKS = 64 };
enum { LONE_WIDTH = 620, PAIR_WIDTH = 500, SMALL_WIDTH = 370 };
enum { FEWEST_OF_HEAT_MAP = 3 }; /* values along each side, unless it is asked for */

struct section_figures {
    struct buffer *out;
    const struct report_data *report;
    const struct section *section;
    struct section now; /* a history has every figure but the first for its newest label alone */
    const char *note;   /* which says so, or NULL */
    size_t limit, most_marks;
    size_t metrics[MOST_METRICS], metric_count;
};

static void write_panel(struct arena *arena, struct buffer *out, const struct figure *figure,
                        const struct panel *panel, double width) {
    struct canvas canvas = {.body = {.arena = arena}, .width = width};
    plot_draw(&canvas, figure, panel);
    buffer_printf(out, "<div class=\"panel\" style=\"width:%.0fpx\">", canvas.width);
    if (*panel->title) markup_between(out, "<h4>", panel->title, "</h4>");
    canvas_finish(&canvas, figure->title, out);
    buffer_add(out, "</div>\n");
}

static void write_legend(struct arena *arena, struct buffer *out, const struct figure *figure) {
    struct canvas legend = {.body = {.arena = arena}, .width = 2 * PAIR_WIDTH};
    legend_draw(&legend, figure, false);
    if (!legend.body.length) return;
    buffer_add(out, "<div class=\"legend\">");
    canvas_finish(&legend, "legend", out);
    buffer_add(out, "</div>\n");
}

static void write_caption(struct buffer *out, const struct figure *figure, const char *note) {
    markup_between(out, "<figcaption>", figure->meaning, "");
    for (size_t i = 0; i < figure->notes.count; i++) markup_between(out, " ", figure->notes.items[i], "");
    if (note) markup_between(out, " ", note, "");
    buffer_add(out, "</figcaption>");
}

static void write_omission(struct buffer *out, const char *what) {
    markup_between(out, "<p class=\"omitted\">Left out: ", what,
                   ". <code>--where</code> chooses what to show.</p>\n");
}

static void write_figure(struct arena *arena, const struct section_figures *figures,
                         const struct figure *figure) {
    struct buffer *out = figures->out;
    if (figure->obstacle) markup_between(out, "<p class=\"note\">", figure->obstacle, ".</p>\n");
    size_t count = figure->panel_count;
    if (!count) return;
    bool is_wide = count == 2 || count == 4 || figure->kind == FIGURE_HEAT_MAP;
    double width = count == 1 ? LONE_WIDTH : is_wide ? PAIR_WIDTH : SMALL_WIDTH;
    markup_between(out, "<figure><h3>", figure->title, "</h3>\n");
    if (figure->omissions.count) write_omission(out, strings_join(arena, figure->omissions, "; "));
    write_legend(arena, out, figure);
    buffer_printf(out, "<div class=\"panels%s\">\n", figure->kind == FIGURE_LINES ? " lines" : "");
    for (size_t i = 0; i < count; i++) {
        size_t before = out->length;
        write_panel(arena, out, figure, &figure->panels[i], width);
        if (out->length <= figures->limit) continue;
        out->length = before;
        write_omission(out, arena_printf(arena, "%zu panel%s for which the page has no room", count - i,
                                         plural(count - i)));
        break;
    }
    buffer_add(out, "</div>");
    write_caption(out, figure, figures->note);
    buffer_add(out, "</figure>\n");
}

static bool write_peers(const struct section_figures *figures) {
    const struct report_data *report = figures->report;
    if (!report_data_has_peers(report, figures->section)) return false;
    struct arena scratch = {0};
    struct section_source source = {.data = report->data, .summary = &report->peers};
    size_t position = (size_t)strings_find(section_names(&report->peers), figures->section->name);
    struct section section = section_of_sweep(&scratch, &source, position);
    struct figure figure = section.has_rows[0] ? peers_figure(&scratch, &section) : (struct figure){0};
    write_figure(&scratch, figures, &figure);
    arena_free(&scratch);
    return figure.panel_count;
}

enum subject { SUBJECT_METRIC, SUBJECT_HEAT_MAP, SUBJECT_SPEEDUP, SUBJECT_EFFICIENCY };

/* A figure that nobody has asked for does not take the user's axis labels, which are for another. */
static struct figure make_figure(struct arena *arena, const struct report_data *report,
                                 struct figure_request request, enum subject subject) {
    if (subject == SUBJECT_METRIC) return figure_of_metric(arena, &request);
    enum ratio ratio = subject == SUBJECT_EFFICIENCY ? RATIO_EFFICIENCY : RATIO_SPEEDUP;
    bool is_asked_for =
        subject == SUBJECT_HEAT_MAP ? report->request->heatmap.count > 0 : report->shows_ratio[ratio];
    if (!is_asked_for) request.style.x_label = request.style.y_label = NULL;
    if (!is_asked_for && request.layout->section->summary.metrics[request.metric].is_monitored)
        return (struct figure){0};
    if (subject != SUBJECT_HEAT_MAP)
        return figure_of_ratio(arena, &request, report_data_ratio(report, ratio));
    if (is_asked_for) return figure_of_heat_map(arena, &request, report->request->best);
    struct figure figure =
        figure_of_heat_map(arena, &request, report_data_choices(arena, report, request.layout->section));
    return figure.obstacle ? (struct figure){0} : figure;
}

static void write_for_each_metric(const struct section_figures *figures, const struct section *section,
                                  struct wishes wishes, enum subject subject) {
    struct arena arena = {0};
    struct layout layout = layout_make(&arena, section, wishes);
    for (size_t i = 0; i < figures->metric_count; i++) {
        if (!layout.section->has_values[figures->metrics[i]]) continue;
        struct arena scratch = {0};
        struct figure_request request = {.layout = &layout,
                                         .metric = figures->metrics[i],
                                         .most_marks = figures->most_marks,
                                         .style = figures->report->style};
        struct figure figure = make_figure(&scratch, figures->report, request, subject);
        write_figure(&scratch, figures, &figure);
        arena_free(&scratch);
    }
    arena_free(&arena);
}

/* Of the two choices that have most values, if each has enough. */
static void write_heat_maps(struct arena *arena, const struct section_figures *figures) {
    const struct summary *summary = &figures->now.summary;
    struct strings choices = report_data_choices(arena, figures->report, &figures->now);
    const char *sides[2] = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        size_t most = FEWEST_OF_HEAT_MAP - 1;
        for (size_t i = 0; i < summary->column_count; i++) {
            const struct summary_column *column = &summary->columns[i];
            if (column->levels.count <= most || column->role == ROLE_RESOURCE || column->name == sides[0] ||
                strings_find(choices, column->name) < 0)
                continue;
            sides[side] = column->name;
            most = column->levels.count;
        }
    }
    if (!sides[1]) return;
    struct wishes wishes = {.x = sides[0], .series = STRINGS(sides[1]), .is_matrix = true};
    write_for_each_metric(figures, &figures->now, wishes, SUBJECT_HEAT_MAP);
}

static void write_ratios(struct arena *arena, const struct section_figures *figures) {
    const struct report_data *report = figures->report;
    const bool *is_asked_for = report->shows_ratio;
    if (is_asked_for[RATIO_SPEEDUP] || is_asked_for[RATIO_EFFICIENCY] || report->baseline.columns.count) {
        struct wishes wishes = report_data_ratio_wishes(arena, report, &figures->now);
        if (is_asked_for[RATIO_SPEEDUP] || !is_asked_for[RATIO_EFFICIENCY])
            write_for_each_metric(figures, &figures->now, wishes, SUBJECT_SPEEDUP);
        if (is_asked_for[RATIO_EFFICIENCY])
            write_for_each_metric(figures, &figures->now, wishes, SUBJECT_EFFICIENCY);
        return;
    }
    struct strings scaled = speedup_columns(arena, &figures->now);
    for (size_t i = 0; i < scaled.count; i++) {
        struct wishes wishes = {.x = scaled.items[i], .series = report->request->series};
        if (strings_find(wishes.series, wishes.x) < 0)
            write_for_each_metric(figures, &figures->now, wishes, SUBJECT_SPEEDUP);
    }
}

static void write_phases(struct arena *arena, const struct section_figures *figures) {
    struct layout layout = layout_make(arena, &figures->now, report_data_wishes(figures->report));
    struct figure figure = figure_of_phases(
        arena, &(struct figure_request){.layout = &layout, .most_marks = figures->most_marks});
    write_figure(arena, figures, &figure);
}

static void write_list(struct arena *arena, struct buffer *out, const char *before, struct strings names,
                       const char *after) {
    if (names.count) markup_between(out, before, strings_join(arena, names, ", "), after);
}

static void choose_metrics(struct arena *arena, struct section_figures *figures, bool has_peers) {
    const struct section *section = figures->section;
    struct strings empty = {0};
    struct strings unshown = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < section->summary.metric_count; i++) {
            const char *name = section->summary.metrics[i].name;
            /* Phases go last, since their stack shows them too. */
            if (name_is_phase(name) != pass || !report_data_shows(figures->report, section, i) ||
                (has_peers && same(name, PEER_RATE)))
                continue;
            if (section->has_values[i] && figures->metric_count < MOST_METRICS)
                figures->metrics[figures->metric_count++] = i;
            else
                strings_add(arena, section->has_values[i] ? &unshown : &empty, name);
        }
    }
    write_list(arena, figures->out, "<p class=\"note\">No row has a value for ", empty, ".</p>\n");
    write_list(arena, figures->out, "<p class=\"omitted\">Left out: the plots of ", unshown,
               ". <code>--y</code> chooses metrics.</p>\n");
}

void section_figures_write(struct buffer *out, const struct report_data *report,
                           const struct section *section, size_t room) {
    struct arena scratch = {0};
    struct section_figures figures = {
        .out = out, .report = report, .section = section, .limit = out->length + room};
    choose_metrics(&scratch, &figures, write_peers(&figures));
    size_t marks = room / (figures.metric_count + 2) / BYTES_OF_MARK;
    figures.most_marks = marks > MOST_MARKS ? MOST_MARKS : marks < FEWEST_MARKS ? FEWEST_MARKS : marks;
    struct wishes wishes = report_data_wishes(report);
    struct section_figures of_all = figures;
    figures.now = report_data_now(&scratch, report, section);
    figures.note = report_data_name_now(&scratch, &figures.now, section);
    if (wishes.is_matrix) {
        write_for_each_metric(&figures, &figures.now, wishes, SUBJECT_HEAT_MAP);
    } else {
        bool is_history = section->timeline.is_history;
        bool has_heat_maps = !wishes.x && !wishes.series.count && !report->shows_only_ratios;
        if (has_heat_maps && !is_history) write_heat_maps(&scratch, &figures);
        if (!report->shows_only_ratios) write_for_each_metric(&of_all, section, wishes, SUBJECT_METRIC);
        if (has_heat_maps && is_history) write_heat_maps(&scratch, &figures);
        write_ratios(&scratch, &figures);
        write_phases(&scratch, &figures);
    }
    arena_free(&scratch);
}
