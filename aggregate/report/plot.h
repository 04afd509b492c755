/* plot.h: draws one panel of a figure. The panels of a figure share their axes, but for stacks. */
#ifndef QSWEEP_AGGREGATE_REPORT_PLOT_H
#define QSWEEP_AGGREGATE_REPORT_PLOT_H

#include "aggregate/report/axis.h"
#include "aggregate/report/canvas.h"

struct line_axes {
    struct axis x, y;
};
/* For panels of this width. */
struct line_axes lines_plan(struct arena *arena, const struct figure *figure, double width);
void lines_draw(struct canvas *canvas, const struct figure *figure, const struct line_axes *axes,
                const struct panel *panel);

/* For bars and for stacks. */
void bars_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);

/* The values of all panels, with their spread. */
struct extent plot_values(const struct figure *figure);

#endif
