/* plot_limits.h: which groups a figure has room for. */
#ifndef QSWEEP_AGGREGATE_REPORT_PLOT_LIMITS_H
#define QSWEEP_AGGREGATE_REPORT_PLOT_LIMITS_H

#include "aggregate/report/figure.h"

/* The groups of one panel, in the layout's order. */
struct panel_groups {
    uint32_t *groups;
    size_t count;
    bool is_notable; /* it has a step, or the best value */
};

/* Chooses among the groups that have a value. Gives the figure its panels, with titles and no marks yet, and
 * adds to its omissions. Returns the groups of each panel. */
struct panel_groups *plot_limits_apply(struct arena *arena, const struct layout *layout,
                                       const struct plot_value *values, size_t most_groups,
                                       struct figure *figure);

#endif
