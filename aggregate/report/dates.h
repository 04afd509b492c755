/* dates.h: dates as days since 1970, in UTC, which is how an axis places them. */
#ifndef QSWEEP_AGGREGATE_REPORT_DATES_H
#define QSWEEP_AGGREGATE_REPORT_DATES_H

#include "common/base/text.h"

enum { DAY_S = 24 * 60 * 60 };

/* Reads 2026-03-14, which a time of day may follow, as in 2026-03-14T08:30:00Z. */
bool date_read(const char *text, double *day);
/* Such as 2026-03-14. */
const char *date_label(struct arena *arena, double day);
/* The same as months since the year 0, and the first day of such a month. */
long date_month(double day);
double date_of_month(long month);

#endif
