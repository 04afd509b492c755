/* history_table.h: what `qsweep history` prints: a row for each step. */
#ifndef QSWEEP_AGGREGATE_VIEWS_HISTORY_TABLE_H
#define QSWEEP_AGGREGATE_VIEWS_HISTORY_TABLE_H

#include "aggregate/views/summary_writer.h"

/* `threshold` is a fraction. */
int history_print(struct dataset *data, struct summary_request request, double threshold,
                  struct answer_target target, struct error *err);

#endif
