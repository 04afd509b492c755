/* combine.h: writes the combined table, which has every row with its tags and the union of the columns. */
#ifndef QSWEEP_AGGREGATE_VIEWS_COMBINE_H
#define QSWEEP_AGGREGATE_VIEWS_COMBINE_H

#include "aggregate/select/dataset.h"
#include "common/table/writer.h"

/* Streams, in fixed memory. What was left out goes to the dataset's problems. */
int combine(struct dataset *data, struct table_target target, struct error *err);

#endif
