/* pivot.h: one figure of a summary, with a column for each value of a group column, or for each metric. */
#ifndef QSWEEP_AGGREGATE_VIEWS_PIVOT_H
#define QSWEEP_AGGREGATE_VIEWS_PIVOT_H

#include "aggregate/views/figures.h"
#include "aggregate/views/summary_writer.h"

/* `name` is that of a group column, or "metric". `plan` has the summary's columns, and nothing of its own
 * yet. */
int pivot_print(struct dataset *data, const struct figures *figures, const char *name, size_t figure,
                struct summary_writer_plan plan, struct answer_target target, struct error *err);

#endif
