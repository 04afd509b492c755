/* guess.h: what tells rows apart where no sweep says so: in plain files, and among the rows of one point. */
#ifndef QSWEEP_AGGREGATE_VIEWS_GUESS_H
#define QSWEEP_AGGREGATE_VIEWS_GUESS_H

#include "aggregate/stats/summary.h"

struct guess {
    struct strings parameters; /* result columns to group by */
    struct strings pooled;     /* counters of repeats, counts that a program chose, notes and dates: neither
                                  parameters nor metrics */
    struct strings seen;       /* every result column of the parts that were looked at */
};

enum { SAMPLED_PARTS = 32 };

/* Looks at the first rows of about `parts` parts, evenly spread. `metrics`, as typed, are never taken for
 * parameters. */
struct guess guess_columns(struct dataset *data, struct strings metrics, size_t parts);

/* For a command that matches rows: the parameters that `by` lacks, other than units, with a remark that names
 * them. */
struct strings guess_matched(struct dataset *data, struct strings typed_metrics, struct strings by);

/* Medians over unlike rows cannot be held against each other, so this adds those to the default groups. */
void guess_add_groups(struct dataset *data, struct summary_request *request);

/* Plain files with no --path-tags may each be of another machine. This adds to `by` the tag that keeps them
 * apart, which it may have to make, and remarks on what it assumes. */
int guess_files(struct dataset *data, struct strings *by, struct error *err);

#endif
