/* figure.h: the marks of one plot and its small multiples, chosen and named, with nothing drawn yet. */
#ifndef QSWEEP_AGGREGATE_REPORT_FIGURE_H
#define QSWEEP_AGGREGATE_REPORT_FIGURE_H

#include "aggregate/report/layout.h"

struct plot_mark {
    uint32_t series, slot;
    double x; /* NaN for a bar */
    double value, low, high;
    const char *label, *hover; /* `label` is that of its slot */
};

/* The marks of a line are neighbours, and so are the bars of a slot. */
struct panel {
    const char *title;
    struct plot_mark *marks;
    size_t count;
};

enum figure_kind { FIGURE_LINES, FIGURE_BARS, FIGURE_STACKS, FIGURE_MATRIX };
enum scale { SCALE_CHOSEN, SCALE_LINEAR, SCALE_LOG };

struct figure {
    enum figure_kind kind;
    const char *title, *x_title, *y_title, *series_title;
    const char *series[MOST_SERIES]; /* NULL where none is drawn */
    struct panel *panels;            /* none if there is nothing to draw */
    size_t panel_count;
    enum scale x_scale, y_scale;
    bool x_counts_bytes;
    double ideal_from;        /* the x at which an ideal speedup is 1; 0 in other figures */
    const char *meaning;      /* what a mark and its spread are */
    const char *obstacle;     /* why there is no panel, if the user can mend that */
    struct strings notes;     /* what else a reader must know */
    struct strings omissions; /* what was left out to keep it small */
};

/* Each keeps to about `most_marks`, and lives in `arena`. */
struct figure figure_of_metric(struct arena *arena, const struct layout *layout, size_t metric,
                               size_t most_marks);
/* Stacks the metrics named t_PHASE_us, if the section has two or more. */
struct figure figure_of_phases(struct arena *arena, const struct layout *layout, size_t most_marks);
/* Against the smallest value of the layout's x, as `summary --baseline` gives it. */
struct figure figure_of_speedup(struct arena *arena, const struct layout *layout, size_t metric,
                                size_t most_marks);

/* For hover texts: the median with its spread, and a new line with all that varies. */
const char *describe_value(struct arena *arena, const struct statistics *all);
const char *describe_group(struct arena *arena, const struct section *section, size_t group);

#endif
