/* cause.h: finds why a point failed, in what it wrote to stderr. */
#ifndef QSWEEP_STORE_CAUSE_H
#define QSWEEP_STORE_CAUSE_H

#include "common/store/record.h"

/* The job's reason, then the program's last words, or else its launcher's. For a record that did not exit 0.
 */
const char *record_failure(struct arena *arena, const struct record *record);

#endif
