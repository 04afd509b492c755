#include "aggregate/report/svg_file.h"

#include "aggregate/report/legend.h"
#include "aggregate/report/metric_figure.h"
#include "aggregate/report/plot.h"
#include "aggregate/views/names.h"

#include <ctype.h>
#include <stdlib.h>

enum { WIDTH = 480, MOST_MARKS = 20000, MOST_UNASKED_SERIES = 14, TITLE_FONT = 14 };

/* The first metric that has values, among those that a page would show. Phases are a last resort. */
static long choose_metric(const struct report_data *report, const struct section *section) {
    long chosen = -1;
    for (size_t i = 0; i < section->summary.metric_count; i++) {
        if (!section->has_values[i] || !report_data_shows(report, section, i)) continue;
        if (!name_is_phase(section->summary.metrics[i].name)) return (long)i;
        if (chosen < 0) chosen = (long)i;
    }
    return chosen;
}

static const char *as_typed(struct arena *arena, const char *column, const char *value) {
    const char *condition = arena_printf(arena, "%s=%s", column, value);
    if (!strpbrk(condition, " \t\n\"'\\$`<>|&;()*?[]{}#~!")) return condition;
    return arena_printf(arena, "'%s'", strings_join(arena, strings_split(arena, condition, '\''), "'\\''"));
}

/* `of_page` is the layout that a page would have: what makes its panels is what needs settling. */
static int refuse_crowd(struct arena *arena, const struct layout *of_page, const char *fault,
                        struct error *err) {
    const struct summary *summary = &of_page->section->summary;
    size_t *sizes = ARENA_NEW(arena, size_t, of_page->panels.count);
    size_t fullest = 0;
    for (size_t i = 0; i < summary->group_count; i++)
        if (++sizes[of_page->panels.of_group[i]] > sizes[of_page->panels.of_group[fullest]]) fullest = i;
    struct buffer options = {.arena = arena};
    struct buffer choices = {.arena = arena};
    for (size_t i = 0; i < summary->column_count; i++) {
        if (!of_page->panels.has[i]) continue;
        const char *name = summary->columns[i].name;
        buffer_printf(&options, " --where %s", as_typed(arena, name, summary_value(summary, fullest, i)));
        buffer_printf(&choices, "\n  %s: %s", name, list_some(arena, summary->columns[i].levels));
    }
    return error_mistake(
        err,
        "one figure would have %s, since these vary too:%s\nchoose among them, as with%s; "
        "%sor write an .html page",
        fault, buffer_string(&choices), buffer_string(&options),
        of_page->wishes.is_matrix || of_page->has_unlike_units ? "" : "or name them in --series, ");
}

/* The caption is a group of its own, which a drawing program can remove. */
static void draw_caption(struct canvas *canvas, const char *caption) {
    canvas->height += 4;
    buffer_add(&canvas->body, "<g class=\"caption\" font-size=\"10.5\" fill=\"#555\">");
    canvas_paragraph(canvas, 8, "", caption);
    buffer_add(&canvas->body, "</g>\n");
}

static const char *caption_of(struct arena *arena, const struct figure *figure) {
    struct buffer words = {.arena = arena};
    buffer_add(&words, figure->meaning);
    for (size_t i = 0; i < figure->notes.count; i++) buffer_printf(&words, " %s", figure->notes.items[i]);
    if (figure->omissions.count)
        buffer_printf(&words, " Left out: %s.", strings_join(arena, figure->omissions, "; "));
    return buffer_string(&words);
}

/* A plot may change the canvas's width, so the title is drawn after it, and the plot is moved down. */
static void add_title(struct canvas *canvas, const char *title) {
    enum { PITCH = TITLE_FONT + 4 };
    struct buffer plot = canvas->body;
    struct strings lines = markup_wrap(plot.arena, title, canvas->width / (TITLE_FONT * 1.05), 4);
    canvas->body = (struct buffer){.arena = plot.arena};
    buffer_printf(&canvas->body, "<g class=\"title\" font-size=\"%d\" font-weight=\"bold\">", TITLE_FONT);
    for (size_t i = 0; i < lines.count; i++)
        canvas_text(canvas, canvas->width / 2, PITCH * ((double)i + 0.5) + 5, CENTRED, lines.items[i]);
    size_t height = PITCH * lines.count + 6;
    buffer_printf(&canvas->body, "</g>\n<g transform=\"translate(0 %zu)\">\n%s</g>\n", height,
                  buffer_string(&plot));
    canvas->height += (double)height;
}

static void draw(struct buffer *out, const struct report_data *report, const struct section *section,
                 const struct figure *figure) {
    struct arena *arena = out->arena;
    const struct report_request *request = report->request;
    struct canvas canvas = {.body = {.arena = arena},
                            .width = request->width ? strtod(request->width, NULL) : WIDTH};
    plot_draw(&canvas, figure, figure->panels);
    if (request->title && *request->title) add_title(&canvas, request->title);
    markup_between(&canvas.body, "<desc>", strings_join(arena, section_constants(arena, section, NULL), ", "),
                   "</desc>\n");
    canvas.height += 2;
    legend_draw(&canvas, figure, true);
    if (request->no_caption)
        dataset_remark(report->data, "for your own caption: %s", caption_of(arena, figure));
    else
        draw_caption(&canvas, caption_of(arena, figure));
    canvas.height += 2;
    buffer_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    canvas_finish(&canvas, request->title ? request->title : figure->title, out);
}

static int check_one_sweep(struct arena *arena, struct strings sweeps, struct wishes wishes,
                           struct error *err) {
    if (sweeps.count == 1 || strings_find(wishes.series, "sweep") >= 0 ||
        (wishes.x && same(wishes.x, "sweep")))
        return 0;
    return error_mistake(
        err,
        "these rows are of several sweeps (%s); choose one, as with --where %s, or add sweep to --series",
        list_some(arena, sweeps), as_typed(arena, "sweep", sweeps.items[sweeps.count - 1]));
}

static int lay_out_one_panel(struct arena *arena, const struct section *section, struct wishes wishes,
                             struct layout *layout, struct error *err) {
    struct layout of_page = layout_make(arena, section, wishes);
    *layout = of_page;
    if (!of_page.panels.column_count) return 0;
    if (wishes.is_matrix && of_page.panels.count > 1)
        return refuse_crowd(arena, &of_page, arena_printf(arena, "%zu heat maps", of_page.panels.count), err);
    wishes.one_panel = true;
    *layout = layout_make(arena, section, wishes);
    if (layout->panels.count > 1) return refuse_crowd(arena, layout, "several units", err);
    if (layout->series.count <= MOST_UNASKED_SERIES) return 0;
    return refuse_crowd(arena, &of_page, arena_printf(arena, "%zu series", layout->series.count), err);
}

static struct figure make_figure(struct arena *arena, const struct report_data *report,
                                 const struct figure_request *request) {
    if (request->layout->wishes.is_matrix) return figure_of_heat_map(arena, request, report->request->best);
    if (!report->shows_only_ratios) return figure_of_metric(arena, request);
    enum ratio ratio = report->shows_ratio[RATIO_SPEEDUP] ? RATIO_SPEEDUP : RATIO_EFFICIENCY;
    return figure_of_ratio(arena, request, report_data_ratio(report, ratio));
}

int svg_file_write(struct buffer *out, const struct report_data *report, struct error *err) {
    struct arena *arena = out->arena;
    const struct summary *summary = &report->summary;
    struct section whole = summary->row_count ? section_of_all(arena, &report->source) : (struct section){0};
    long metric = choose_metric(report, &whole);
    if (metric < 0) {
        dataset_problem(report->data, "there are no numbers to plot, so %s was not written",
                        report->request->output);
        return 0;
    }
    struct section with_values = section_with_values(arena, &whole, (size_t)metric);
    bool is_of_now = report->shows_only_ratios || report->request->heatmap.count;
    struct section section = is_of_now ? report_data_now(arena, report, &with_values) : with_values;
    struct wishes wishes = report->shows_only_ratios ? report_data_ratio_wishes(arena, report, &section)
                                                     : report_data_wishes(report);
    struct layout layout;
    if (check_one_sweep(arena, section_names(report->metrics.count ? &with_values.summary : summary), wishes,
                        err) < 0 ||
        lay_out_one_panel(arena, &section, wishes, &layout, err) < 0)
        return -1;
    struct figure_request request = {
        .layout = &layout, .metric = (size_t)metric, .most_marks = MOST_MARKS, .style = report->style};
    struct figure figure = make_figure(arena, report, &request);
    if (figure.obstacle) {
        const char *words = arena_printf(arena, "%c%s", tolower(figure.obstacle[0]), figure.obstacle + 1);
        if (!figure.panel_count) return error_mistake(err, "%s", words);
        dataset_remark(report->data, "%s", words);
    }
    if (!figure.panel_count)
        return error_set(err, "no row has both %s and %s", figure.x_title, summary->metrics[metric].name);
    const char *newest = report_data_name_now(arena, &section, &with_values);
    if (newest) strings_add(arena, &figure.notes, newest);
    if (figure.omissions.count)
        dataset_remark(report->data, "left out of the figure: %s",
                       strings_join(arena, figure.omissions, "; "));
    draw(out, report, &section, &figure);
    return 0;
}
