/* summary_table.h: what `qsweep summary` prints: the statistics, their scaling, or a pivot of one of them. */
#ifndef QSWEEP_AGGREGATE_VIEWS_SUMMARY_TABLE_H
#define QSWEEP_AGGREGATE_VIEWS_SUMMARY_TABLE_H

#include "aggregate/stats/summary.h"

/* The values of the options of these names, or NULL. */
struct summary_view {
    const char *pivot, *statistic, *baseline;
};

int summary_print(struct dataset *data, struct summary_request request, struct summary_view view,
                  struct table_target target, struct error *err);

#endif
