/* plot_limits.h: which groups a figure has room for. */
#ifndef QSWEEP_AGGREGATE_REPORT_PLOT_LIMITS_H
#define QSWEEP_AGGREGATE_REPORT_PLOT_LIMITS_H

#include "aggregate/report/figure.h"

/* The groups of one panel, in the layout's order. */
struct pick {
    uint32_t *groups;
    size_t count;
};

/* Picks among the groups that have a row. Sets the figure's panel_count, and adds to its omissions. */
struct pick *pick_groups(struct arena *arena, const struct layout *layout,
                         const struct summary_row *const *rows, size_t most_groups, struct figure *figure);

#endif
