/* summary.h: the statistics of each metric in each group of rows. dataset.h shows the calls in order. */
#ifndef QSWEEP_AGGREGATE_STATS_SUMMARY_H
#define QSWEEP_AGGREGATE_STATS_SUMMARY_H

#include "aggregate/select/dataset.h"
#include "aggregate/stats/statistics.h"
#include "common/stats/difference.h"
#include "common/table/writer.h"

struct summary;
struct summary_row;
/* One value of a row, and the point that gave it. */
typedef void value_visitor(void *context, const struct summary *summary, const struct summary_row *row,
                           const struct entry *entry, double value);

/* Zeroed, it asks for the default groups and each sweep's metrics. */
struct summary_request {
    struct strings by;      /* none for summary_default_groups */
    struct strings also_by; /* grouped by as well, unless they are already */
    /* NAME, NAME=higher or NAME=lower. None for each sweep's `metrics`; where it has none, and for plain
     * files, every result column of numbers that is no key and no group. */
    struct strings metrics;
    bool (*also_measures)(const char *column); /* optional: result columns to add to those metrics */
    bool is_exact;         /* `by` stands even if it is empty, and may name columns that these inputs lack */
    struct strings not_by; /* left out of the default groups */
    bool keeps_samples;    /* so that rows can be held against each other */
    bool shares_units;     /* the same, but for units alone; otherwise they change only if a group has two */
    bool pools_labels;     /* the values of a label count as one, their median */
    bool is_followed;      /* the rows will be read again, so the dataset keeps its copies of files */
    value_visitor *visit;  /* optional, for inputs that are stores */
    void *context;
};

struct summary_column {
    const char *name;
    enum role role;
    struct strings levels; /* its distinct values, in natural order with numbers as numbers */
    bool is_derived;       /* a value that the sweep derives from its parameters */
    bool is_unit;          /* it has the unit of some metrics, which were converted where it had several */
    bool is_implied;       /* a unit that nobody asked to group by, and that is the same in every row */
};

struct summary_metric {
    const char *name;
    const char *unit;    /* from the cells, a units row or a unit column with one value; or "" */
    long unit_column;    /* the group column that has its unit, or -1 */
    bool is_monitored;   /* it is there only because the sweep has `monitor` */
    double smallest_gap; /* within any of its samples */
};

struct summary_row {
    uint32_t group, metric;
    enum direction direction;     /* as asked, else as the group's sweep says; elapsed_s is lower */
    uint32_t first_point;         /* of the group, among the `done` of its series */
    struct statistics statistics; /* `count` is 0 where every cell was missing */
    const struct sample *sample;  /* NULL unless samples are kept and it has a value */
};

struct summary {
    struct summary_column *columns;
    size_t column_count;
    struct summary_metric *metrics;
    size_t metric_count;
    /* Groups are sorted by their columns. Group g has level levels[g * column_count + c] of column c. */
    uint32_t *levels;
    const struct chosen_series **series; /* for each group, that of its first row; NULL for a plain file */
    size_t group_count;
    struct summary_row *rows; /* by group, then by metric; none where the group has no such column */
    size_t row_count;
    const char *work; /* as in the dataset's options */
    double threshold; /* the fraction up to which a difference does not matter; DEFAULT_THRESHOLD at first */
};

/* The column that a group's work is proportional to, or "". */
static inline const char *summary_work(const struct summary *summary, size_t group) {
    return summary->work            ? summary->work
           : summary->series[group] ? summary->series[group]->reading->work
                                    : "";
}

/* The first point of a row's group; NULL for a plain file. */
static inline const struct entry *summary_entry(const struct summary *summary,
                                                const struct summary_row *row) {
    const struct chosen_series *series = summary->series[row->group];
    return series ? series->done[row->first_point].entry : NULL;
}

static inline const char *summary_value(const struct summary *summary, size_t group, size_t column) {
    return summary->columns[column].levels.items[summary->levels[group * summary->column_count + column]];
}
static inline const char *summary_unit(const struct summary *summary, const struct summary_row *row) {
    const struct summary_metric *metric = &summary->metrics[row->metric];
    if (*metric->unit || metric->unit_column < 0) return metric->unit;
    return summary_value(summary, row->group, (size_t)metric->unit_column);
}
/* The position of a group column, or -1. */
long summary_find_column(const struct summary *summary, const char *name);

/* The tags that tell measurements apart, the parameters, the resources and the keys. */
struct strings summary_default_groups(struct dataset *data);
/* Adds the result columns that have the units of others, as far as the first rows show them. */
void summary_add_unit_columns(struct dataset *data, struct strings metrics, struct strings *by);
/* Reads every row once, and fills the dataset's `results`. An unknown column is a mistake. A metric that
 * cannot be read as numbers is left out, with a problem in the dataset. The summary lives in `arena`. */
int summary_make(struct arena *arena, struct dataset *data, const struct summary_request *request,
                 struct summary *summary, struct error *err);
/* Splits NAME=higher and NAME=lower; anything else is a name. */
const char *metric_parse(struct arena *arena, const char *typed, enum direction *direction);
/* The names alone, each once. */
struct strings metric_names(struct arena *arena, struct strings typed);

#endif
