/* compare.h: the ratios of medians between two sets of results, and whether any has become worse. */
#ifndef QSWEEP_AGGREGATE_VIEWS_COMPARE_H
#define QSWEEP_AGGREGATE_VIEWS_COMPARE_H

#include "aggregate/stats/summary.h"

struct comparison_request {
    struct strings by;      /* the columns to match on; none for all that are no measurement */
    struct strings ignored; /* columns not to match on */
    struct strings metrics; /* as for a summary */
    double threshold;       /* a fraction */
};

/* Prints the table. A regression, a missing row and a lack of matches become problems of `new`. */
int compare(struct dataset *old, struct dataset *new, const struct comparison_request *request,
            struct table_target target, struct error *err);

#endif
