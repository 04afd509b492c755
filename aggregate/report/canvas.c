#include "aggregate/report/canvas.h"

#include <math.h>

/* The palette of Okabe and Ito, which colour-blind readers can tell apart, less its yellow, which is lost on
 * white. Seven colours and five shapes give 35 pairs. */
static const char *const colours[COLOUR_COUNT] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                  "#56b4e9", "#cc79a7", "#333333"};
static const char *const shapes[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-2.7-2.7h5.4v5.4h-5.4z",
                                     "m0-4 3.7 6.5h-7.4z", "m0-4 3.6 4-3.6 4-3.6-4z", "m0 4 3.7-6.5h-7.4z"};

const char *series_colour(struct series_style style) {
    return colours[style.colour % COUNT_OF(colours)];
}

const char *series_dashes(struct series_style style) {
    static const char *const dashes[DASHES_COUNT] = {
        "", " stroke-dasharray=\"7 3\"", " stroke-dasharray=\"2 2\"", " stroke-dasharray=\"8 2 2 2\""};
    return dashes[style.dashes % COUNT_OF(dashes)];
}

const char *series_tint(struct series_style style) {
    static const char *const tints[] = {"", " fill-opacity=\".6\"", " fill-opacity=\".35\"",
                                        " fill-opacity=\".18\""};
    return tints[style.dashes % COUNT_OF(tints)];
}

void series_add_shape(struct buffer *out, struct series_style style, double x, double y) {
    buffer_printf(out, "M%.1f %.1f%s", x, y, shapes[style.shape % COUNT_OF(shapes)]);
}

void canvas_finish(const struct canvas *canvas, const char *title, struct buffer *out) {
    double width = ceil(canvas->width);
    double height = ceil(canvas->height);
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

void canvas_turned_lines(struct canvas *canvas, double x, double y, struct strings lines) {
    canvas_lines(canvas, -y, x + LINE_HEIGHT * (double)lines.count / 2, CENTRED TURNED, lines);
}

const char *canvas_number(struct canvas *canvas, double value, int digits) {
    double size = fabs(value);
    if (size >= pow(10, digits) - 0.5 && size < 1e8) return arena_printf(canvas->body.arena, "%.0f", value);
    return arena_printf(canvas->body.arena, "%.*g", size >= 1e8 || size < 1e-3 ? 3 : digits, value);
}

void canvas_frame(struct canvas *canvas, double x, double y, double width, double height,
                  enum standing standing) {
    const char *path = arena_printf(canvas->body.arena, "d=\"M%.0f %.0fh%.0fv%.0fH%.0fz\" fill=\"none\"", x,
                                    y, width, height, x);
    bool is_best = standing == STANDING_BEST;
    buffer_printf(&canvas->body,
                  "<path %s stroke=\"#fff\" stroke-width=\"%s\"/><path class=\"%s\" %s stroke=\"#000\"%s/>\n",
                  path, is_best ? "4.5" : "2", is_best ? "best" : "tied", path,
                  is_best ? " stroke-width=\"2.5\"" : " stroke-width=\"1.2\" stroke-dasharray=\"3 2\"");
}
