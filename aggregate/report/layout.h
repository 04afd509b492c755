/* layout.h: which columns of a section go along the axis, into the series and into the panels. Each group
 * keeps a place of its own, so no figure ever merges two. */
#ifndef QSWEEP_AGGREGATE_REPORT_LAYOUT_H
#define QSWEEP_AGGREGATE_REPORT_LAYOUT_H

#include "aggregate/report/section.h"

enum { MOST_SERIES = 48, MOST_PANELS = 24, MOST_BARS = 64 };

/* Some columns, whose combinations of values are numbered in natural order. */
struct facet {
    bool *has;     /* for each column */
    bool *implies; /* the followers that these columns decide alone, which labels name too */
    size_t column_count, count;
    uint32_t *of_group;
};

/* Zeroed, it leaves all choices open. A column that is empty throughout the section is ignored. */
struct wishes {
    const char *x;
    struct strings series;
    bool one_panel; /* all that would make panels goes into the series */
    bool is_matrix; /* of x and the series, with no lines */
};

struct layout {
    const struct section *section;
    struct wishes wishes;
    long x;                             /* the column on a numeric axis, or -1 for bars */
    struct facet panels, series, slots; /* a slot is a place along the axis */
    bool *follows;                      /* for each column: it varies, but only with the others */
    const uint32_t *order;              /* the groups by panel, then along each line or from bar to bar */
    bool has_unlike_units;              /* which then have panels of their own */
    size_t older_labels;                /* that had no room, and that `section` therefore lacks */
};

/* Where the labels are too many, the layout is of a part of the section: the newest labels that have room. */
struct layout layout_make(struct arena *arena, const struct section *section, struct wishes wishes);
static inline bool layout_is_history(const struct layout *layout) {
    return layout->section->timeline.is_history && layout->x == layout->section->timeline.column;
}
/* The same groups as stacked bars: the series are left free for the parts of a bar. */
struct layout layout_for_stacks(struct arena *arena, const struct layout *layout);

/* Such as "irene, H100" or "kernel=sum, block=128". Where `bare`, words go without their column's name. */
const char *facet_label(struct arena *arena, const struct layout *layout, const struct facet *facet,
                        size_t group, bool bare);
/* The values alone, such as "sum, 128". */
const char *facet_values(struct arena *arena, const struct layout *layout, const struct facet *facet,
                         size_t group);
/* The names of the chosen columns. */
struct strings layout_names(struct arena *arena, const struct layout *layout, const bool *chosen);

#endif
