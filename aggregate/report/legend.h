/* legend.h: what the colours, shapes and special marks of a figure stand for. */
#ifndef QSWEEP_AGGREGATE_REPORT_LEGEND_H
#define QSWEEP_AGGREGATE_REPORT_LEGEND_H

#include "aggregate/report/canvas.h"

/* Adds it below the drawing, unless there is nothing to tell apart. */
void legend_draw(struct canvas *canvas, const struct figure *figure, bool is_centred);

#endif
