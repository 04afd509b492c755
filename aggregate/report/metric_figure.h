/* metric_figure.h: the figures that show medians: of one metric, or of the phases stacked. */
#ifndef QSWEEP_AGGREGATE_REPORT_METRIC_FIGURE_H
#define QSWEEP_AGGREGATE_REPORT_METRIC_FIGURE_H

#include "aggregate/report/figure.h"

/* Lines or bars, as the layout says. */
struct figure figure_of_metric(struct arena *arena, const struct figure_request *request);
/* The layout is a matrix. The best combination of `choices` is marked; with none, those that the matrix has.
 */
struct figure figure_of_heat_map(struct arena *arena, const struct figure_request *request,
                                 struct strings choices);
/* Stacks the metrics named t_PHASE_us, if the section has two or more. It ignores the request's metric. */
struct figure figure_of_phases(struct arena *arena, const struct figure_request *request);

#endif
