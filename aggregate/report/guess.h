/* guess.h: what tells rows apart where no sweep says so: in plain files, and among the rows of one point. */
#ifndef QSWEEP_REPORT_GUESS_H
#define QSWEEP_REPORT_GUESS_H

#include "aggregate/dataset.h"

struct guess {
    struct strings parameters; /* result columns to group by */
    struct strings pooled;     /* counters of repeats, notes and dates: neither parameters nor metrics */
    struct strings seen;       /* every result column of the parts that were looked at */
};

/* Looks at the first rows of about `parts` parts, evenly spread. `metrics` are never taken for parameters. */
struct guess guess_columns(struct dataset *data, struct strings metrics, size_t parts);

/* Plain files with no --path-tags may each be of another machine. This adds to `by` the tag that keeps them
 * apart, which it may have to make, and remarks on what it assumes. */
int guess_files(struct dataset *data, struct strings *by, struct error *err);

#endif
