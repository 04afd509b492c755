/* outdated.h: finds the points that ran before their sweep's `derive` was edited. */
#ifndef QSWEEP_STORE_OUTDATED_H
#define QSWEEP_STORE_OUTDATED_H

#include "common/store/ledger.h"

/* Marks each point for which a newer one has the same given values and other derived ones. Once the whole
 * sweep has been submitted again, the rest of such a point's list is marked too, unless it is still wanted.
 */
void outdated_mark(struct ledger *ledger);

#endif
