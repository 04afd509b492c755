#include "aggregate/report/svg_file.h"

#include "aggregate/report/plot.h"
#include "aggregate/views/names.h"

enum { WIDTH = 480, MOST_MARKS = 20000, MOST_UNASKED_SERIES = 14 };

/* The first metric that has values, among those that a page would show. Phases are a last resort. */
static long choose_metric(const struct report_data *study, const struct section *section) {
    long chosen = -1;
    for (size_t i = 0; i < section->summary.metric_count; i++) {
        if (!section->has_values[i] || !report_data_shows(study, section, i)) continue;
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

/* `spread` is the layout that a page would have: what makes its panels is what needs settling. */
static int refuse_crowd(struct arena *arena, const struct layout *spread, size_t count, struct error *err) {
    const struct summary *summary = &spread->section->summary;
    size_t *sizes = ARENA_NEW(arena, size_t, spread->panels.count), fullest = 0;
    for (size_t i = 0; i < summary->group_count; i++)
        if (++sizes[spread->panels.of_group[i]] > sizes[spread->panels.of_group[fullest]]) fullest = i;
    struct buffer options = {.arena = arena}, choices = {.arena = arena};
    for (size_t i = 0; i < summary->column_count; i++) {
        if (!spread->panels.has[i]) continue;
        const char *name = summary->columns[i].name;
        buffer_printf(&options, " --where %s", as_typed(arena, name, summary_value(summary, fullest, i)));
        buffer_printf(&choices, "\n  %s: %s", name, list_some(arena, summary->columns[i].levels));
    }
    return error_mistake(
        err,
        "one figure would have %zu series, since these vary too:%s\nchoose among them, as with%s; "
        "or name them in --series, or write an .html page",
        count, buffer_string(&choices), buffer_string(&options));
}

static void draw(struct arena *arena, struct buffer *out, const struct section *section,
                 const struct figure *figure) {
    struct canvas canvas = {{.arena = arena}, .width = WIDTH};
    markup_between(&canvas.body, "<desc>", strings_join(arena, section_constants(arena, section, NULL), ", "),
                   "</desc>\n");
    if (figure->kind == FIGURE_LINES) {
        struct line_axes axes = lines_plan(arena, figure, WIDTH);
        lines_draw(&canvas, figure, &axes, figure->panels);
    } else {
        bars_draw(&canvas, figure, figure->panels);
    }
    canvas.height += 4;
    canvas_legend(&canvas, figure);
    canvas.height += 4;
    struct buffer words = {.arena = arena};
    buffer_add(&words, figure->meaning);
    for (size_t i = 0; i < figure->notes.count; i++) buffer_printf(&words, " %s", figure->notes.items[i]);
    if (figure->omissions.count)
        buffer_printf(&words, " Left out: %s.", strings_join(arena, figure->omissions, "; "));
    buffer_add(&canvas.body, "<g class=\"caption\" font-size=\"10.5\" fill=\"#555\">");
    canvas_paragraph(&canvas, 8, "", buffer_string(&words));
    buffer_add(&canvas.body, "</g>\n");
    buffer_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    canvas_finish(&canvas, figure->title, out);
}

int svg_file_write(struct buffer *out, const struct report_data *study, struct error *err) {
    struct arena *arena = out->arena;
    const struct summary *summary = &study->summary;
    struct wishes wishes = report_data_wishes(study);
    struct section whole = summary->row_count ? section_make(arena, summary, NULL) : (struct section){0};
    long metric = choose_metric(study, &whole);
    if (metric < 0)
        return dataset_problem(study->data, "there are no numbers to plot, so %s was not written",
                               study->request->output),
               0;
    struct section section = section_with_values(arena, &whole, (size_t)metric);
    struct strings sweeps = section_names(study->request->y.count ? &section.summary : summary);
    if (sweeps.count > 1 && strings_find(wishes.series, "sweep") < 0 &&
        !(wishes.x && same(wishes.x, "sweep")))
        return error_mistake(
            err,
            "these rows are of several sweeps (%s); choose one, as with --where %s, or add sweep to --series",
            list_some(arena, sweeps), as_typed(arena, "sweep", sweeps.items[sweeps.count - 1]));
    struct layout spread = layout_make(arena, &section, wishes);
    wishes.one_panel = true;
    struct layout layout = layout_make(arena, &section, wishes);
    if (spread.panels.column_count && layout.series.count > MOST_UNASKED_SERIES)
        return refuse_crowd(arena, &spread, layout.series.count, err);
    struct figure figure = figure_of_metric(arena, &layout, (size_t)metric, MOST_MARKS);
    if (!figure.panel_count)
        return error_set(err, "no row has both %s and %s", figure.x_title, summary->metrics[metric].name);
    if (figure.omissions.count)
        dataset_remark(study->data, "left out of the figure: %s",
                       strings_join(arena, figure.omissions, "; "));
    report_data_set_scales(study, &figure);
    draw(arena, out, &section, &figure);
    return 0;
}
