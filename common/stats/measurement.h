/* measurement.h: one value of one point, as the aggregator hands it to whoever chooses the next points. */
#ifndef QSWEEP_STATS_MEASUREMENT_H
#define QSWEEP_STATS_MEASUREMENT_H

#include "common/store/columns.h"

struct measurement {
    const struct entry *entry;
    uint64_t keys_id;   /* the same for rows that agree in the sweep's `keys` */
    const char *metric; /* it lasts only for the visit */
    enum direction direction;
    double value;
};

typedef void measurement_visitor(void *context, const struct measurement *measurement);

#endif
