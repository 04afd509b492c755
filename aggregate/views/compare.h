/* compare.h: the ratios of medians between two sets of results, and which of them are real changes. */
#ifndef QSWEEP_AGGREGATE_VIEWS_COMPARE_H
#define QSWEEP_AGGREGATE_VIEWS_COMPARE_H

#include "aggregate/views/summary_writer.h"

struct comparison_request {
    struct strings by;      /* the columns to match on; none for all that are no measurement */
    struct strings ignored; /* columns not to match on */
    struct strings metrics; /* as for a summary */
    double threshold;       /* a fraction */
};

enum certainty {
    ALL_SURE,
    SOME_UNSURE,
    MAY_BE_WORSE, /* a median is worse by more than the threshold, with too few repeats to judge it */
};

/* Prints the table. A regression, a missing row and a lack of matches become problems of `new`. */
int compare(struct dataset *old, struct dataset *new, const struct comparison_request *request,
            struct answer_target target, enum certainty *certainty, struct error *err);

#endif
