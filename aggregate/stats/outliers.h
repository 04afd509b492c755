/* outliers.h: the hosts, or values of another column, that are worse than their fellows. */
#ifndef QSWEEP_AGGREGATE_STATS_OUTLIERS_H
#define QSWEEP_AGGREGATE_STATS_OUTLIERS_H

#include "aggregate/stats/summary.h"

struct outlier {
    size_t row;
    double typical; /* the median of its fellows' medians */
    double ratio;   /* of its own median to that */
    size_t fellows;
};

struct outliers {
    struct outlier *items; /* in the order of their rows */
    size_t count;
    size_t judged, unjudged; /* rows that had enough fellows, and those that had not */
};

/* Changes the request so that its summary has a group for each value of `column` and kind of hardware. */
void outliers_request(struct dataset *data, const char *column, struct summary_request *request);
/* For the summary of such a request. Rows whose metric has no direction are passed over. */
struct outliers outliers_find(struct arena *arena, struct dataset *data, const struct summary *summary,
                              const char *column);

#endif
