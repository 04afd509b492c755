#include "aggregate/report/canvas.h"

#include <math.h>

/* The palette of Okabe and Ito, which colour-blind readers can tell apart, less its yellow, which is lost on
 * white. Seven colours and five shapes give 35 pairs. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                      "#56b4e9", "#cc79a7", "#333333"};
static const char *const shapes[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-2.7-2.7h5.4v5.4h-5.4z",
                                     "m0-4 3.7 6.5h-7.4z", "m0-4 3.6 4-3.6 4-3.6-4z", "m0 4 3.7-6.5h-7.4z"};

const char *series_colour(size_t series) {
    return colours[series % COUNT_OF(colours)];
}

const char *series_dashes(size_t series) {
    static const char *const dashes[] = {"", " stroke-dasharray=\"7 3\"", " stroke-dasharray=\"2 2\"",
                                         " stroke-dasharray=\"8 2 2 2\""};
    return dashes[series / COUNT_OF(colours) % COUNT_OF(dashes)];
}

/* Where bars have used up the colours, they come again paler. */
const char *series_tint(size_t series) {
    static const char *const tints[] = {"", " fill-opacity=\".55\"", " fill-opacity=\".25\""};
    return tints[series / COUNT_OF(colours) % COUNT_OF(tints)];
}

void series_add_shape(struct buffer *out, size_t series, double x, double y) {
    buffer_printf(out, "M%.1f %.1f%s", x, y, shapes[series % COUNT_OF(shapes)]);
}

void canvas_finish(const struct canvas *canvas, const char *title, struct buffer *out) {
    double width = ceil(canvas->width), height = ceil(canvas->height);
    buffer_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"Helvetica,Arial,sans-serif\" font-size=\"%d\" fill=\"" INK "\" role=\"img\"",
        width, height, width, height, FONT);
    markup_between(out, " aria-label=\"", title, "\">\n");
    buffer_printf(out, "<rect width=\"%.0f\" height=\"%.0f\" fill=\"#fff\"/>\n", width, height);
    buffer_append(out, buffer_string(&canvas->body), canvas->body.length);
    buffer_add(out, "</svg>\n");
}

void canvas_text(struct canvas *canvas, double x, double y, const char *attributes, const char *text) {
    buffer_printf(&canvas->body, "<text x=\"%.0f\" y=\"%.0f\"%s>", x, y + FONT / 3.0, attributes);
    markup_between(&canvas->body, "", text, "</text>\n");
}

void canvas_lines(struct canvas *canvas, double x, double y, const char *attributes, struct strings lines) {
    for (size_t i = 0; i < lines.count; i++)
        canvas_text(canvas, x, y + LINE_HEIGHT * ((double)i - (double)(lines.count - 1) / 2), attributes,
                    lines.items[i]);
}

void canvas_paragraph(struct canvas *canvas, double x, const char *attributes, const char *text) {
    double room = strstr(attributes, CENTRED) ? 2 * fmin(x, canvas->width - x) : canvas->width - x;
    struct strings lines = markup_wrap(canvas->body.arena, text, room / FONT, 4);
    double height = LINE_HEIGHT * (double)lines.count;
    canvas_lines(canvas, x, canvas->height + height / 2, attributes, lines);
    canvas->height += height + 4;
}

void canvas_rule(struct canvas *canvas, double x, double y, double to_x, double to_y, const char *colour) {
    buffer_printf(&canvas->body, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x, y, to_x, to_y,
                  colour);
}

static void draw_swatch(struct buffer *out, enum figure_kind kind, size_t series, double x, double y) {
    if (series == MOST_SERIES) {
        buffer_printf(out, "<path d=\"M%.0f %.0fh22\"" IDEAL_STYLE "/>", x, y);
    } else if (kind == FIGURE_LINES) {
        buffer_printf(
            out, "<path d=\"M%.0f %.0fh22\" stroke=\"%s\" stroke-width=\"1.6\"%s/><path fill=\"%s\" d=\"", x,
            y, series_colour(series), series_dashes(series), series_colour(series));
        series_add_shape(out, series, x + 11, y);
        buffer_add(out, "\"/>");
    } else {
        buffer_printf(out, "<path d=\"M%.0f %.0fh14v10h-14z\" fill=\"%s\"%s/>", x + 8, y - 5,
                      series_colour(series), series_tint(series));
    }
}

/* The ideal line comes after the last series. */
static const char *legend_entry(const struct figure *figure, size_t series) {
    if (series == MOST_SERIES) return figure->ideal_from > 0 ? "ideal" : NULL;
    return figure->series[series] && *figure->series[series] ? figure->series[series] : NULL;
}

void canvas_legend(struct canvas *canvas, const struct figure *figure) {
    enum { MARGIN = 8, GAP = 14 };
    double widest = 0, room = canvas->width - 2 * MARGIN, row_height = 0;
    size_t entries = 0;
    for (size_t i = 0; i <= MOST_SERIES; i++)
        if (legend_entry(figure, i))
            entries++, widest = fmax(widest, FONT * markup_width(legend_entry(figure, i)));
    double pitch = fmin(SWATCH_WIDTH + widest + GAP, room), x = MARGIN;
    if (widest > 0 && figure->series_title && *figure->series_title) {
        const char *title = arena_printf(canvas->body.arena, "%s:", figure->series_title);
        title = markup_wrap(canvas->body.arena, title, room / FONT, 1).items[0];
        row_height = LINE_HEIGHT + 4;
        canvas_text(canvas, x, canvas->height + row_height / 2, " fill=\"#555\"", title);
        /* It has a row to itself if the entries need several, so that they line up. */
        double width = FONT * markup_width(title) + 8;
        x += width + (double)entries * pitch <= room ? width : room;
    }
    for (size_t i = 0; i <= MOST_SERIES; i++) {
        if (!legend_entry(figure, i)) continue;
        if (x + pitch > MARGIN + room) canvas->height += row_height, x = MARGIN;
        struct strings lines =
            markup_wrap(canvas->body.arena, legend_entry(figure, i), (pitch - SWATCH_WIDTH) / FONT, 3);
        row_height = LINE_HEIGHT * (double)lines.count + 4;
        draw_swatch(&canvas->body, figure->kind, i, x, canvas->height + row_height / 2);
        canvas_lines(canvas, x + SWATCH_WIDTH, canvas->height + row_height / 2, "", lines);
        x += pitch;
    }
    canvas->height += row_height;
}
