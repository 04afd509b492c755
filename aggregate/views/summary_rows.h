/* summary_rows.h: a summary as a row for each group and metric, or on a terminal as a row for each group. */
#ifndef QSWEEP_AGGREGATE_VIEWS_SUMMARY_ROWS_H
#define QSWEEP_AGGREGATE_VIEWS_SUMMARY_ROWS_H

#include "aggregate/stats/best.h"
#include "aggregate/views/figures.h"
#include "aggregate/views/summary_writer.h"

/* With `standings`, only the best rows and those tied with them. `plan` is as for a pivot. */
int summary_rows_print(struct arena *arena, const struct figures *figures, const enum standing *standings,
                       struct summary_writer_plan plan, struct answer_target target, struct error *err);

#endif
