/* where_check.h: what is said about values of --where that no row has. */
#ifndef QSWEEP_AGGREGATE_SCAN_WHERE_CHECK_H
#define QSWEEP_AGGREGATE_SCAN_WHERE_CHECK_H

#include "aggregate/select/dataset.h"

/* Both need the dataset's `results`. */

/* Two conditions with a comma between them are a mistake. Reads the rows only if it looks as if there were.
 */
int where_refuse_joined(const struct dataset *data, struct error *err);
/* Once the rows have been read. */
void where_suggest_nodes(struct dataset *data);

#endif
