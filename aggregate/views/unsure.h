/* unsure.h: counts the verdicts that are unsure, and says how many repeats would settle them. */
#ifndef QSWEEP_AGGREGATE_VIEWS_UNSURE_H
#define QSWEEP_AGGREGATE_VIEWS_UNSURE_H

#include "aggregate/select/dataset.h"
#include "common/stats/difference.h"

/* Starts zeroed. */
struct unsure {
    size_t count, too_few;
    size_t too_close;    /* to the threshold, for any likely number of repeats */
    size_t most_repeats; /* that any of the others needs */
    bool looks_changed;  /* the interval of one of them does not hold 1 */
    bool counts_labels;  /* each value is a label's median, so it is labels that lack */
};

void unsure_add(struct unsure *unsure, const struct difference *difference);
/* `total` counts all the verdicts. */
void unsure_remark(struct dataset *data, const struct unsure *unsure, size_t total);

#endif
