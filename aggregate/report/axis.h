/* axis.h: the range and the ticks of an axis. */
#ifndef QSWEEP_AGGREGATE_REPORT_AXIS_H
#define QSWEEP_AGGREGATE_REPORT_AXIS_H

#include "aggregate/report/canvas.h"

/* The values that an axis must hold. Starts zeroed. */
struct extent {
    double low, high, lowest_positive;
    bool has_values, has_odd_values; /* one that is neither 0 nor a power of two */
};
void extent_add(struct extent *extent, double value);

struct tick {
    double value;
    const char *label;
    const char *exponent; /* raised behind the label, or NULL */
};

struct axis {
    bool is_log;
    double low, high; /* as logarithms, on such an axis */
    /* A logarithmic axis shows 0 and below at its start, behind a break. This is the share that takes. */
    double floor_share;
    struct tick *ticks;
    size_t tick_count;
};

struct axis_request {
    struct extent extent;
    enum scale scale; /* SCALE_LINEAR or SCALE_LOG */
    bool from_zero;   /* if linear */
    bool doubles;     /* ticks at powers of two, if logarithmic */
    bool counts_bytes;
    size_t most_ticks;
};

struct axis axis_make(struct arena *arena, struct axis_request request);
/* Ends it at these values, and drops the ticks beyond them. */
void axis_trim(struct axis *axis, struct extent extent);
/* Over days since 1970. The newest day has a label, unless the labels are months. */
struct axis axis_of_dates(struct arena *arena, struct extent days, size_t most_ticks);

/* In pixels. */
double tick_width(const struct tick *tick);
double axis_widest_label(const struct axis *axis);
void axis_draw_label(struct canvas *canvas, double x, double y, const char *attributes,
                     const struct tick *tick);
/* From 0 at its start to 1 at its end. */
double axis_share(const struct axis *axis, double value);

#endif
