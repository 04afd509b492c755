/* svg_file.h: one figure as an SVG file, with its legend and the meaning of its marks. */
#ifndef QSWEEP_AGGREGATE_REPORT_SVG_FILE_H
#define QSWEEP_AGGREGATE_REPORT_SVG_FILE_H

#include "aggregate/report/report_data.h"

/* It is a mistake if the rows do not make one legible figure; the message has the options that would.
 * With nothing to plot, it writes nothing and adds a problem to the dataset. */
int svg_file_write(struct buffer *out, const struct report_data *report, struct error *err);

#endif
