/* section.h: the part of a summary that is about one sweep, as a summary of its own. */
#ifndef QSWEEP_AGGREGATE_REPORT_SECTION_H
#define QSWEEP_AGGREGATE_REPORT_SECTION_H

#include "aggregate/report/timeline.h"
#include "aggregate/stats/history.h"

/* What sections are cut from. */
struct section_source {
    const struct dataset *data;
    const struct summary *summary;
    struct history history; /* zeroed if it has none */
};

/* What the values of a column are, for an axis. QUANTITY_ORDER is for labels that follow each other. */
enum quantity { QUANTITY_WORD, QUANTITY_NUMBER, QUANTITY_BYTES, QUANTITY_DATE, QUANTITY_ORDER };
static inline bool quantity_is_time(enum quantity quantity) {
    return quantity == QUANTITY_DATE || quantity == QUANTITY_ORDER;
}

struct section {
    const struct section_source *source;
    const char *name;       /* the sweep's; "" for plain files */
    struct summary summary; /* its columns have only the levels that occur in it */
    uint32_t *origins;      /* for each group, its number in the source */
    struct timeline timeline;
    enum quantity *quantities; /* for each column */
    /* For each column, its levels as numbers, with NaN for an empty one; NULL for words. */
    double **sizes;
    bool *has_rows, *has_values; /* for each metric */
};

/* The sweeps of a summary, and the section of one of them. */
struct strings section_names(const struct summary *all);
struct section section_of_sweep(struct arena *arena, const struct section_source *source, size_t position);
struct section section_of_all(struct arena *arena, const struct section_source *source);

/* Each of these gives a part of a section. The groups that have a value of this metric, which some have: */
struct section section_with_values(struct arena *arena, const struct section *whole, size_t metric);
/* The groups of the newest `count` labels: */
struct section section_newest(struct arena *arena, const struct section *whole, size_t count);

/* For the statistics: the same groups, with only the rows that have a value of this metric. */
struct summary section_summary_of_metric(struct arena *arena, const struct section *section, size_t metric);
/* A stand-in for the dataset, whose remarks go nowhere. */
struct dataset source_listener(struct arena *arena, const struct section_source *source);

/* The section's number for a group of the source, or -1. */
long section_find_group(const struct section *section, size_t origin);
enum direction section_direction(const struct section *section, size_t metric);
/* True if the column says what is computed, as a size or the name of a benchmark does, and not how. */
bool section_states_problem(const struct section *section, size_t column);

static inline uint32_t section_level(const struct section *section, size_t group, size_t column) {
    return section->summary.levels[group * section->summary.column_count + column];
}
static inline double section_size(const struct section *section, size_t group, size_t column) {
    return section->sizes[column][section_level(section, group, column)];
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
