/* findings.h: what a page says first: the steps of a history, the hosts that are outliers, the best
 * combination. */
#ifndef QSWEEP_AGGREGATE_REPORT_FINDINGS_H
#define QSWEEP_AGGREGATE_REPORT_FINDINGS_H

#include "aggregate/report/report_data.h"

/* Those of one section, in about `room` bytes at most. It adds nothing if there are none. */
void findings_write(struct buffer *out, const struct report_data *report, const struct section *section,
                    size_t room);

#endif
