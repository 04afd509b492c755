/* section.h: the part of a summary that is about one sweep, as a summary of its own. */
#ifndef QSWEEP_AGGREGATE_REPORT_SECTION_H
#define QSWEEP_AGGREGATE_REPORT_SECTION_H

#include "aggregate/stats/summary.h"

struct section {
    const char *name;       /* the sweep's; "" for plain files */
    struct summary summary; /* its columns have only the levels that occur in it */
    /* For each column, its levels as numbers, with NaN for an empty one; NULL unless all are numbers. */
    double **sizes;
    bool *counts_bytes;
    bool *has_rows, *has_values; /* for each metric */
};

/* Of the chosen groups, which are at least one; NULL chooses all. */
struct section section_make(struct arena *arena, const struct summary *all, const bool *chosen);
/* The groups that have a value of this metric, which some have. */
struct section section_with_values(struct arena *arena, const struct section *whole, size_t metric);
/* The sweeps of a summary, and the section of one of them. */
struct strings section_names(const struct summary *all);
struct section section_of_sweep(struct arena *arena, const struct summary *all, size_t position);

static inline uint32_t section_level(const struct section *section, size_t group, size_t column) {
    return section->summary.levels[group * section->summary.column_count + column];
}
static inline bool section_varies(const struct section *section, size_t column) {
    return section->summary.columns[column].levels.count > 1;
}
/* A group's value as it is shown, such as "4 MiB". */
const char *section_value(struct arena *arena, const struct section *section, size_t group, size_t column);
/* NAME=VALUE for each column that has one value, and not an empty one. Where `whole` is not NULL, only for
 * those that vary there. */
struct strings section_constants(struct arena *arena, const struct section *section,
                                 const struct section *whole);
/* For each group, its row of this metric; NULL where it has no value. */
const struct summary_row **section_rows(struct arena *arena, const struct section *section, size_t metric);
/* True if groups that agree in the `given` columns also agree in `column`, which is not taken as given. */
bool section_determines(const struct section *section, const bool *given, size_t column);

#endif
