/* measurements.h: the values of a ledger's points, read just as a summary reads them. */
#ifndef QSWEEP_AGGREGATE_VIEWS_MEASUREMENTS_H
#define QSWEEP_AGGREGATE_VIEWS_MEASUREMENTS_H

#include "common/stats/measurement.h"

/* Visits each value of each point that is done, wanted or not, in no fixed order and on the calling thread.
 * The metrics are the sweep's, or else its numeric results. A cell that is missing or no number is passed
 * over, and so is a metric that a summary would leave out. Prints nothing. */
int measurements_visit(const struct ledger *ledger, measurement_visitor *visit, void *context,
                       struct error *err);

#endif
