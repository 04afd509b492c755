#include "aggregate/report/peers.h"

#include "aggregate/views/names.h"

#include <math.h>

enum { MOST_GPUS = 16, MOST_MATRICES = 16, CELL_WIDTH = 62, CELL_HEIGHT = 38, MARGIN = 44 };

static size_t column_of(const struct section *section, const char *name) {
    return (size_t)summary_find_column(&section->summary, name);
}

static bool gpu_number(const struct section *section, size_t group, const char *column, uint64_t *number) {
    return text_to_count(text_of(summary_value(&section->summary, group, column_of(section, column))),
                         number);
}

static struct plot_mark cell_of(struct arena *arena, const struct section *section, size_t group,
                                const struct summary_row *row, uint64_t from, uint64_t to) {
    const char *access = summary_value(&section->summary, group, column_of(section, PEER_ACCESS));
    struct plot_value rate =
        row ? plot_value_of(row, (struct figure_style){0}) : (struct plot_value){.value = NAN};
    const char *label = from == to ? "itself" : "";
    if (same(access, "yes")) label = "peer";
    if (same(access, "no")) label = "no peer";
    return (struct plot_mark){.series = (uint32_t)from,
                              .slot = (uint32_t)to,
                              .x = NAN,
                              .y = rate,
                              .label = label,
                              .hover = arena_printf(arena, "GB/s: %s%s",
                                                    row ? describe_value(arena, &rate) : "not measured",
                                                    describe_group(arena, section, group))};
}

struct figure peers_figure(struct arena *arena, const struct section *section) {
    struct figure figure = {.kind = FIGURE_PEERS,
                            .title = "Copies between GPUs",
                            .meaning = "Median GB/s from the GPU of the row to that of the column, and "
                                       "whether it has peer access (framed). Darker is faster."};
    struct layout layout = layout_make(
        arena, section, (struct wishes){.x = PEER_TO, .series = STRINGS(PEER_FROM), .is_matrix = true});
    const struct summary_row **rows = section_rows(arena, section, 0);
    size_t left_out = 0;
    size_t last_panel = SIZE_MAX;
    struct panel *panel = NULL;
    for (size_t i = 0; i < section->summary.group_count; i++) {
        size_t group = layout.order[i];
        uint64_t from, to;
        if (!gpu_number(section, group, PEER_FROM, &from) || !gpu_number(section, group, PEER_TO, &to))
            continue;
        bool is_new = !panel || layout.panels.of_group[group] != last_panel;
        if (from >= MOST_GPUS || to >= MOST_GPUS || (is_new && figure.panel_count == MOST_MATRICES)) {
            left_out++;
            continue;
        }
        if (is_new) {
            panel = ARENA_PUSH(arena, figure.panels, figure.panel_count);
            last_panel = layout.panels.of_group[group];
            panel->title = facet_label(arena, &layout, &layout.panels, group, false);
        }
        *ARENA_PUSH(arena, panel->marks, panel->count) =
            cell_of(arena, section, group, rows[group], from, to);
    }
    if (left_out)
        strings_add(arena, &figure.omissions,
                    arena_printf(arena, "%zu pair%s past the first %d GPUs or the first %d matrices",
                                 left_out, plural(left_out), MOST_GPUS, MOST_MATRICES));
    return figure;
}

/* A copy within one GPU is far faster than any between two, so it is grey and sets no scale. */
static double fastest_pair(const struct figure *figure) {
    double fastest = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 0; i < panel->count; i++)
            if (panel->marks[i].series != panel->marks[i].slot)
                fastest = fmax(fastest, panel->marks[i].y.value);
    return fastest;
}

static void draw_cell(struct canvas *canvas, const struct plot_mark *mark, double fastest) {
    double x = MARGIN + CELL_WIDTH * (double)mark->slot;
    double y = MARGIN + CELL_HEIGHT * (double)mark->series;
    bool is_shaded = mark->series != mark->slot && mark->y.value > 0;
    double share = is_shaded ? mark->y.value / fastest : 0;
    markup_between(&canvas->body, "<g class=\"cell\"><title>", mark->hover, "</title>");
    buffer_printf(&canvas->body, "<path d=\"M%.0f %.0fh%dv%dH%.0fz\" fill=\"%s\" fill-opacity=\"%.2f\"%s/>",
                  x, y, CELL_WIDTH - 2, CELL_HEIGHT - 2, x, is_shaded ? "#3b9ad9" : "#888", 0.1 + 0.9 * share,
                  same(mark->label, "peer") ? " stroke=\"#000\" stroke-width=\"1.5\"" : "");
    canvas_text(canvas, x + CELL_WIDTH / 2.0 - 1, y + 12, CENTRED " font-weight=\"bold\"",
                isnan(mark->y.value) ? "–" : number_label(canvas->body.arena, mark->y.value));
    canvas_text(canvas, x + CELL_WIDTH / 2.0 - 1, y + 25, CENTRED " font-size=\"10\"", mark->label);
    buffer_add(&canvas->body, "</g>\n");
}

void peers_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel) {
    double fastest = fastest_pair(figure);
    double count = 0;
    for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
        count = fmax(count, fmax(mark->series, mark->slot) + 1);
        draw_cell(canvas, mark, fastest);
    }
    for (int i = 0; i < (int)count; i++) {
        const char *number = number_label(canvas->body.arena, i);
        canvas_text(canvas, MARGIN + CELL_WIDTH * (i + 0.5), MARGIN - 10, CENTRED, number);
        canvas_text(canvas, MARGIN - 6, MARGIN + CELL_HEIGHT * (i + 0.5), RIGHT_ALIGNED, number);
    }
    canvas_text(canvas, MARGIN + CELL_WIDTH * count / 2, 14, CENTRED, "to GPU");
    canvas_text(canvas, -MARGIN - CELL_HEIGHT * count / 2, 10, CENTRED TURNED, "from GPU");
    canvas->width = MARGIN + CELL_WIDTH * count + 8;
    canvas->height = MARGIN + CELL_HEIGHT * count + 12;
}
