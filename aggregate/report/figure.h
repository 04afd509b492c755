/* figure.h: the marks of one plot and its small multiples, chosen and named, with nothing drawn yet. */
#ifndef QSWEEP_AGGREGATE_REPORT_FIGURE_H
#define QSWEEP_AGGREGATE_REPORT_FIGURE_H

#include "aggregate/report/layout.h"
#include "aggregate/stats/best.h"

/* In percent. */
enum { MEDIAN_INTERVAL_LEVEL = 95, RATIO_INTERVAL_LEVEL = 90 };

/* What a figure shows of one group. */
struct plot_value {
    size_t count; /* of the measurements behind it; 0 if the group has no value */
    double value, low, high;
    int interval_level; /* of the confidence interval from low to high; 0 if those are the minimum and the
                           maximum */
    const struct statistics *statistics; /* NULL for a ratio */
    enum standing standing;
    double step_ratio; /* where a history steps to a new level, that over the old one; else 0 */
    const char *step_verdict;
};

struct plot_mark {
    uint32_t series, slot;
    double x; /* NaN for a bar */
    struct plot_value y;
    const char *label, *hover; /* `label` is that of its slot */
};

/* The marks of a line are neighbours, and so are the bars of a slot. */
struct panel {
    const char *title;
    struct plot_mark *marks;
    size_t count;
};

/* Each counts from 0, and may be any number. Bars show `dashes` as a paler colour. */
struct series_style {
    size_t colour, shape, dashes;
};
enum { COLOUR_COUNT = 7, DASHES_COUNT = 4 };

struct figure_series {
    const char *label; /* NULL if it is not drawn */
    struct series_style style;
};

struct plot_point {
    double x, y;
};

enum figure_kind { FIGURE_LINES, FIGURE_BARS, FIGURE_STACKS, FIGURE_HEAT_MAP, FIGURE_PEERS };
enum scale { SCALE_CHOSEN, SCALE_LINEAR, SCALE_LOG };
enum spread { SPREAD_CHOSEN, SPREAD_WHISKERS, SPREAD_BANDS, SPREAD_NONE };

/* What the user has asked of every figure. Zeroed, it leaves all choices open. */
struct figure_style {
    enum scale x_scale, y_scale;
    enum spread spread;
    bool shows_range; /* the minimum and the maximum, even where there is an interval */
    const char *x_label, *y_label;
};

/* In a heat map and among peers, a mark's series is its row and its slot is its column. */
struct figure {
    enum figure_kind kind;
    struct figure_style style;
    const char *title, *x_title, *y_title, *series_title;
    struct figure_series series[MOST_SERIES];
    struct panel *panels; /* none if there is nothing to draw */
    size_t panel_count;
    enum quantity x_quantity;
    bool has_own_scales; /* each panel, for its values */
    /* A dashed line: through these points, or else at this value, unless that is 0. */
    struct plot_point *ideal;
    size_t ideal_count;
    double reference;
    const char *reference_name;
    const char *meaning;      /* what a mark and its spread are */
    const char *obstacle;     /* what keeps it from being drawn, or from being complete; with no full stop */
    struct strings notes;     /* what else a reader must know */
    struct strings omissions; /* what was left out to keep it small */
};

struct figure_request {
    const struct layout *layout;
    size_t metric;
    size_t most_marks; /* roughly */
    struct figure_style style;
};

/* A figure with its titles and no panel yet. It lives in `arena`. */
struct figure figure_start(struct arena *arena, const struct figure_request *request, const char *title);
/* Adds the panels, and a mark for each group that has a value and room. `values` has one for each group. */
void figure_fill(struct arena *arena, const struct figure_request *request, const struct plot_value *values,
                 struct figure *figure);
/* True if some line has two points. */
bool figure_has_a_line(const struct figure *figure);
/* What its whiskers or bands are, as a sentence with a blank before it; "" if it draws none. */
const char *figure_explain_spread(struct arena *arena, const struct figure *figure);

struct plot_value plot_value_of(const struct summary_row *row, struct figure_style style);
/* For each group, the median of the metric. */
struct plot_value *plot_values_of(struct arena *arena, const struct figure_request *request);
struct plot_mark plot_mark_make(struct arena *arena, const struct layout *layout, size_t group,
                                struct plot_value value, const char *name);
struct series_style series_style_at(size_t position);

/* The metric's name for an axis, with its unit. */
const char *metric_title(struct arena *arena, const struct section *section, size_t metric);
/* For hover texts: the value with its spread, and a new line with all that varies. */
const char *describe_value(struct arena *arena, const struct plot_value *value);
const char *describe_group(struct arena *arena, const struct section *section, size_t group);
/* Such as "+12%" for 1.12. */
const char *describe_ratio(struct arena *arena, double ratio);
/* "better" or "worse", or "" if that is not known. */
const char *step_verdict(const struct history_step *step);
/* A sentence that starts with `purpose`, and says how `option` gives the metric a direction. */
const char *ask_for_direction(struct arena *arena, const char *purpose, const char *option,
                              const char *metric);

#endif
