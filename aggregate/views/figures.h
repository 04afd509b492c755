/* figures.h: the numbers that a row of a summary can show, by name. */
#ifndef QSWEEP_AGGREGATE_VIEWS_FIGURES_H
#define QSWEEP_AGGREGATE_VIEWS_FIGURES_H

#include "aggregate/stats/scaling.h"

/* After the statistics, which come first. New ones go last, so that a CSV file keeps its columns' places. */
enum summary_figure {
    FIGURE_SPEEDUP = STATISTICS,
    FIGURE_EFFICIENCY,
    FIGURE_MEDIAN_LOW,
    FIGURE_MEDIAN_HIGH,
    FIGURE_SPEEDUP_LOW,
    FIGURE_SPEEDUP_HIGH,
    FIGURE_COUNT,
};
extern const char *const figure_names[FIGURE_COUNT];

struct figures {
    struct summary summary;
    const struct scaling *scalings; /* NULL without a baseline */
};

bool figure_needs_baseline(size_t figure);
/* FIGURE_COUNT for any other name. */
size_t figure_named(const char *name, bool has_baseline);
double figure_of(const struct figures *figures, size_t row, size_t figure);
/* That of the row against its baseline, or "". */
const char *figures_verdict(const struct figures *figures, size_t row);

#endif
