/* page.h: the HTML page: no script, nothing to fetch, and under 2 MB whatever the input. */
#ifndef QSWEEP_REPORT_PAGE_H
#define QSWEEP_REPORT_PAGE_H

#include "aggregate/report/study.h"

void page_write(struct buffer *out, const struct study *study);

#endif
