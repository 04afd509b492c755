/* canvas.h: the SVG that all plots share. Styles are attributes, which every drawing program reads. */
#ifndef QSWEEP_AGGREGATE_REPORT_CANVAS_H
#define QSWEEP_AGGREGATE_REPORT_CANVAS_H

#include "aggregate/report/figure.h"
#include "aggregate/report/markup.h"

enum { FONT = 12, LINE_HEIGHT = 14, SWATCH_WIDTH = 26 };
#define INK "#222"
#define GRID_INK "#e4e4e4"

/* Drawing starts at `height`, and adds to it. `width` is what the drawing may use, and grows if it must. */
struct canvas {
    struct buffer body;
    double width, height;
};

/* Writes the <svg> element. `title` is its accessible name. */
void canvas_finish(const struct canvas *canvas, const char *title, struct buffer *out);

/* `y` is the middle of the line. `attributes` is markup that starts with a blank, or "". */
void canvas_text(struct canvas *canvas, double x, double y, const char *attributes, const char *text);
/* Lines of text, centred on `y` together. */
void canvas_lines(struct canvas *canvas, double x, double y, const char *attributes, struct strings lines);
/* Adds wrapped text below the drawing. */
void canvas_paragraph(struct canvas *canvas, double x, const char *attributes, const char *text);
void canvas_rule(struct canvas *canvas, double x, double y, double to_x, double to_y, const char *colour);
#define CENTRED " text-anchor=\"middle\""
#define RIGHT_ALIGNED " text-anchor=\"end\""

/* Series differ in colour and in the shape of their points; past the first few, also in their dashes. */
const char *series_colour(size_t series);
/* Each gives an attribute, or "". */
const char *series_dashes(size_t series);
const char *series_tint(size_t series);
/* The path of a point, for a "d" attribute. */
void series_add_shape(struct buffer *out, size_t series, double x, double y);
/* Adds the legend below the drawing, unless there is nothing to tell apart. */
void canvas_legend(struct canvas *canvas, const struct figure *figure);
#define IDEAL_STYLE " fill=\"none\" stroke=\"#777\" stroke-dasharray=\"5 4\""

#endif
