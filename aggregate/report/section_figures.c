#include "aggregate/report/section_figures.h"

#include "aggregate/report/peers.h"
#include "aggregate/report/plot.h"
#include "aggregate/views/names.h"

enum { MOST_METRICS = 12, BYTES_OF_MARK = 260, MOST_MARKS = 2000, FEWEST_MARKS = 64 };
enum { LONE_WIDTH = 620, PAIR_WIDTH = 500, SMALL_WIDTH = 370 };

struct gallery {
    struct buffer *out;
    const struct report_data *study;
    const struct section *section;
    size_t limit, most_marks;
    size_t metrics[MOST_METRICS], metric_count;
};

static void write_panel(struct arena *arena, struct buffer *out, const struct figure *figure,
                        const struct line_axes *axes, const struct panel *panel, double width) {
    struct canvas canvas = {{.arena = arena}, .width = width};
    if (figure->kind == FIGURE_LINES)
        lines_draw(&canvas, figure, axes, panel);
    else
        (figure->kind == FIGURE_MATRIX ? peers_draw : bars_draw)(&canvas, figure, panel);
    buffer_printf(out, "<div class=\"panel\" style=\"width:%.0fpx\">", canvas.width);
    if (*panel->title) markup_between(out, "<h4>", panel->title, "</h4>");
    canvas_finish(&canvas, figure->title, out);
    buffer_add(out, "</div>\n");
}

static void write_legend(struct arena *arena, struct buffer *out, const struct figure *figure) {
    struct canvas legend = {{.arena = arena}, .width = 2 * PAIR_WIDTH};
    canvas_legend(&legend, figure);
    if (!legend.body.length) return;
    buffer_add(out, "<div class=\"legend\">");
    canvas_finish(&legend, "legend", out);
    buffer_add(out, "</div>\n");
}

static void write_caption(struct buffer *out, const struct figure *figure) {
    markup_between(out, "<figcaption>", figure->meaning, "");
    for (size_t i = 0; i < figure->notes.count; i++) markup_between(out, " ", figure->notes.items[i], "");
    buffer_add(out, "</figcaption>");
}

static void write_omission(struct buffer *out, const char *what) {
    markup_between(out, "<p class=\"omitted\">Left out: ", what,
                   ". <code>--where</code> chooses what to show.</p>\n");
}

static void write_figure(struct arena *arena, const struct gallery *gallery, struct figure *figure) {
    struct buffer *out = gallery->out;
    if (figure->obstacle) markup_between(out, "<p class=\"note\">", figure->obstacle, "</p>\n");
    if (!figure->panel_count) return;
    report_data_set_scales(gallery->study, figure);
    size_t count = figure->panel_count;
    double width = count == 1 ? LONE_WIDTH : count == 2 || count == 4 ? PAIR_WIDTH : SMALL_WIDTH;
    struct line_axes axes =
        figure->kind == FIGURE_LINES ? lines_plan(arena, figure, width) : (struct line_axes){0};
    markup_between(out, "<figure><h3>", figure->title, "</h3>\n");
    if (figure->omissions.count) write_omission(out, strings_join(arena, figure->omissions, "; "));
    write_legend(arena, out, figure);
    buffer_printf(out, "<div class=\"panels%s\">\n", figure->kind == FIGURE_LINES ? " lines" : "");
    for (size_t i = 0; i < count; i++) {
        size_t before = out->length;
        write_panel(arena, out, figure, &axes, &figure->panels[i], width);
        if (out->length <= gallery->limit) continue;
        out->length = before;
        write_omission(out, arena_printf(arena, "%zu panel%s for which the page has no room", count - i,
                                         plural(count - i)));
        break;
    }
    buffer_add(out, "</div>");
    write_caption(out, figure);
    buffer_add(out, "</figure>\n");
}

static bool write_peers(const struct gallery *gallery) {
    const struct summary *peers = &gallery->study->peers;
    long position = peers->metric_count ? strings_find(section_names(peers), gallery->section->name) : -1;
    if (position < 0) return false;
    struct arena scratch = {0};
    struct section section = section_of_sweep(&scratch, peers, (size_t)position);
    struct figure figure = section.has_rows[0] ? peers_figure(&scratch, &section) : (struct figure){0};
    write_figure(&scratch, gallery, &figure);
    arena_free(&scratch);
    return figure.panel_count;
}

typedef struct figure figure_maker(struct arena *arena, const struct layout *layout, size_t metric,
                                   size_t most_marks);

static void write_for_each_metric(const struct gallery *gallery, const struct layout *layout,
                                  figure_maker *make) {
    for (size_t i = 0; i < gallery->metric_count; i++) {
        struct arena scratch = {0};
        struct figure figure = make(&scratch, layout, gallery->metrics[i], gallery->most_marks);
        write_figure(&scratch, gallery, &figure);
        arena_free(&scratch);
    }
}

/* Resources that change together, as tasks do with nodes, are one study: that of the one with most values. */
static bool is_scaled(struct arena *arena, const struct section *section, size_t column) {
    const struct summary_column *columns = section->summary.columns;
    if (columns[column].role != ROLE_RESOURCE || !section->sizes[column] || !section_varies(section, column))
        return false;
    for (size_t i = 0; i < section->summary.column_count; i++) {
        size_t own = columns[column].levels.count, other = columns[i].levels.count;
        if (columns[i].role != ROLE_RESOURCE || other < own || (other == own && i >= column)) continue;
        bool *given = ARENA_NEW(arena, bool, section->summary.column_count);
        for (size_t j = 0; j < section->summary.column_count; j++)
            given[j] = j == i || columns[j].role == ROLE_TAG;
        if (section_determines(section, given, column)) return false;
    }
    return true;
}

static void write_speedups(struct arena *arena, const struct gallery *gallery) {
    const struct section *section = gallery->section;
    for (size_t i = 0; i < section->summary.column_count; i++) {
        struct wishes wishes = report_data_wishes(gallery->study);
        wishes.x = section->summary.columns[i].name;
        if (strings_find(wishes.series, wishes.x) >= 0 || !is_scaled(arena, section, i)) continue;
        struct layout layout = layout_make(arena, section, wishes);
        write_for_each_metric(gallery, &layout, figure_of_speedup);
    }
}

static void write_list(struct arena *arena, struct buffer *out, const char *before, struct strings names,
                       const char *after) {
    if (names.count) markup_between(out, before, strings_join(arena, names, ", "), after);
}

void section_figures_write(struct buffer *out, const struct report_data *study, const struct section *section,
                           size_t room) {
    struct arena scratch = {0};
    struct gallery gallery = {out, study, section, .limit = out->length + room};
    struct strings empty = {0}, unshown = {0};
    bool has_matrix = write_peers(&gallery);
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < section->summary.metric_count; i++) {
            const char *name = section->summary.metrics[i].name;
            /* Phases go last, since their stack shows them too. */
            if (name_is_phase(name) != pass || !report_data_shows(study, section, i) ||
                (has_matrix && same(name, PEER_RATE)))
                continue;
            if (section->has_values[i] && gallery.metric_count < MOST_METRICS)
                gallery.metrics[gallery.metric_count++] = i;
            else
                strings_add(&scratch, section->has_values[i] ? &unshown : &empty, name);
        }
    }
    size_t marks = room / (gallery.metric_count + 2) / BYTES_OF_MARK;
    gallery.most_marks = marks > MOST_MARKS ? MOST_MARKS : marks < FEWEST_MARKS ? FEWEST_MARKS : marks;
    struct layout layout = layout_make(&scratch, section, report_data_wishes(study));
    write_for_each_metric(&gallery, &layout, figure_of_metric);
    write_list(&scratch, out, "<p class=\"note\">No row has a value for ", empty, ".</p>\n");
    write_list(&scratch, out, "<p class=\"omitted\">Left out: the plots of ", unshown,
               ". <code>--y</code> chooses metrics.</p>\n");
    write_speedups(&scratch, &gallery);
    struct figure phases = figure_of_phases(&scratch, &layout, gallery.most_marks);
    write_figure(&scratch, &gallery, &phases);
    arena_free(&scratch);
}
