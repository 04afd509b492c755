/* direction.h: which way a row's metric is better, for the answers that need to know. */
#ifndef QSWEEP_AGGREGATE_STATS_DIRECTION_H
#define QSWEEP_AGGREGATE_STATS_DIRECTION_H

#include "aggregate/stats/summary.h"

/* A row gets a verdict if it has a value, and its metric is not one that the monitor merely adds. */
static inline bool row_is_judged(const struct summary *summary, const struct summary_row *row) {
    return row->statistics.count && !summary->metrics[row->metric].is_monitored;
}
/* The row's direction. If it has none, a metric whose name or unit is that of a time is better lower. */
enum direction row_direction(const struct summary *summary, const struct summary_row *row);
/* A mistake if a row that is judged has no direction. `option` starts the message. */
int directions_check(const struct summary *summary, const char *option, struct error *err);
/* Two rows of one metric, ready for differences_judge. */
struct difference rows_difference(const struct summary *summary, const struct summary_row *old,
                                  const struct summary_row *new);

#endif
