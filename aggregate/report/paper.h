/* paper.h: one figure as an SVG file, with its legend and the meaning of its marks. */
#ifndef QSWEEP_REPORT_PAPER_H
#define QSWEEP_REPORT_PAPER_H

#include "aggregate/report/study.h"

/* It is a mistake if the rows do not make one legible figure; the message has the options that would.
 * With nothing to plot, it writes nothing and adds a problem to the dataset. */
int paper_write(struct buffer *out, const struct study *study, struct error *err);

#endif
