/* speedup_figure.h: speedup and efficiency, as `summary --baseline` gives them, beside the ideal. */
#ifndef QSWEEP_AGGREGATE_REPORT_SPEEDUP_FIGURE_H
#define QSWEEP_AGGREGATE_REPORT_SPEEDUP_FIGURE_H

#include "aggregate/report/figure.h"
#include "aggregate/stats/baseline.h"

enum ratio { RATIO_SPEEDUP, RATIO_EFFICIENCY, RATIO_COUNT };
extern const char *const ratio_names[RATIO_COUNT];

/* The resources that the section scales over. Of those that change together, as tasks do with nodes, it gives
 * one. */
struct strings speedup_columns(struct arena *arena, const struct section *section);

struct ratio_request {
    enum ratio ratio;
    const struct baseline *baseline; /* NULL for the smallest value of what is scaled */
    bool is_asked_for;               /* by --y, so that --metric names the metric */
};
/* Without panels and with an obstacle where there is nothing to compare. */
struct figure figure_of_ratio(struct arena *arena, const struct figure_request *request,
                              struct ratio_request asked);

#endif
