/* plot.h: draws one panel of a figure. The panels of a figure share their axes, unless it says otherwise.
 */
#ifndef QSWEEP_AGGREGATE_REPORT_PLOT_H
#define QSWEEP_AGGREGATE_REPORT_PLOT_H

#include "aggregate/report/axis.h"
#include "aggregate/report/canvas.h"

/* Calls the one of the following that suits the figure. */
void plot_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);

void lines_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);
/* For bars and for stacks. */
void bars_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);
void heat_map_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);

/* The figure that has just the panels which share their scale with this one. */
struct figure plot_sharing_scale(const struct figure *figure, const struct panel *panel);
/* The values of all panels, with their spread. */
struct extent plot_extent(const struct figure *figure);
/* True if the values span powers of ten, and a good part would lie flat on a linear axis. */
bool plot_calls_for_log(const struct figure *figure, struct extent extent);
/* The user's own label if there is one, or else `title`, which then says if the axis is logarithmic. */
const char *plot_axis_title(struct arena *arena, const char *label, const char *title,
                            const struct axis *axis);

#endif
