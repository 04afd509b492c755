/* page.h: the HTML page: no script, nothing to fetch, and under 2 MB whatever the input. */
#ifndef QSWEEP_AGGREGATE_REPORT_PAGE_H
#define QSWEEP_AGGREGATE_REPORT_PAGE_H

#include "aggregate/report/report_data.h"

void page_write(struct buffer *out, const struct report_data *report);

#endif
