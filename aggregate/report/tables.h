/* tables.h: the tables of a page. Each stops once it has added `room` bytes, and says so. */
#ifndef QSWEEP_AGGREGATE_REPORT_TABLES_H
#define QSWEEP_AGGREGATE_REPORT_TABLES_H

#include "aggregate/report/report_data.h"

void table_of_summary(struct buffer *out, const struct report_data *report, const struct section *section,
                      size_t room);

size_t missing_count(const struct dataset *data);
/* Failed points with their reasons, then those that have no result yet. */
void table_of_missing(struct buffer *out, const struct dataset *data, size_t room);
/* The hosts, processors, GPUs and software that the jobs of each series saw. */
void table_of_sites(struct buffer *out, const struct dataset *data, size_t room);

#endif
