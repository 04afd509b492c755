/* explain.h: each line of the inputs, with what it was taken for and why. */
#ifndef QSWEEP_AGGREGATE_SCAN_EXPLAIN_H
#define QSWEEP_AGGREGATE_SCAN_EXPLAIN_H

#include "aggregate/select/dataset.h"
#include "common/table/writer.h"

/* Points whose output was refused are listed too. */
int explain(struct dataset *data, struct table_target target, struct error *err);

#endif
