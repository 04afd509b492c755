/* section_figures.h: the figures of one section of a page. */
#ifndef QSWEEP_AGGREGATE_REPORT_SECTION_FIGURES_H
#define QSWEEP_AGGREGATE_REPORT_SECTION_FIGURES_H

#include "aggregate/report/report_data.h"

/* Adds about `room` bytes at most, and says what it leaves out. */
void section_figures_write(struct buffer *out, const struct report_data *report,
                           const struct section *section, size_t room);

#endif
