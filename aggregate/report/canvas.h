/* canvas.h: the SVG that all plots share. Styles are attributes, which every drawing program reads. */
#ifndef QSWEEP_AGGREGATE_REPORT_CANVAS_H
#define QSWEEP_AGGREGATE_REPORT_CANVAS_H

#include "aggregate/report/figure.h"
#include "aggregate/report/markup.h"

enum { FONT = 12, LINE_HEIGHT = 14 };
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
/* Lines that are read upwards, from `x` on, and centred on `y`. */
void canvas_turned_lines(struct canvas *canvas, double x, double y, struct strings lines);
/* A value in few characters: at least so many digits, and an exponent if it is very large or small. */
const char *canvas_number(struct canvas *canvas, double value, int digits);
/* Marks a cell as the best, or as tied with it. It shows on any colour. */
void canvas_frame(struct canvas *canvas, double x, double y, double width, double height,
                  enum standing standing);
void canvas_rule(struct canvas *canvas, double x, double y, double to_x, double to_y, const char *colour);
#define CENTRED " text-anchor=\"middle\""
#define RIGHT_ALIGNED " text-anchor=\"end\""
#define TURNED " transform=\"rotate(-90)\""
#define REFERENCE_STYLE " fill=\"none\" stroke=\"#777\" stroke-dasharray=\"5 4\""
/* A path around the current point. */
#define RING "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"

const char *series_colour(struct series_style style);
/* Each gives an attribute, or "". */
const char *series_dashes(struct series_style style);
const char *series_tint(struct series_style style);
/* The path of a point, for a "d" attribute. */
void series_add_shape(struct buffer *out, struct series_style style, double x, double y);

#endif
