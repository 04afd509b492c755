/* summary_table.h: what `qsweep summary` prints: the statistics, or one of the answers that rest on them. */
#ifndef QSWEEP_AGGREGATE_VIEWS_SUMMARY_TABLE_H
#define QSWEEP_AGGREGATE_VIEWS_SUMMARY_TABLE_H

#include "aggregate/views/summary_writer.h"

/* The values of the options of these names; NULL or none where one was not given. */
struct summary_view {
    const char *pivot, *statistic, *outliers;
    struct strings baseline, best;
    double threshold; /* a fraction */
};

/* Outliers become a problem of the dataset. Sets `is_unjudged` if they were asked for and no row could be
 * judged. */
int summary_print(struct dataset *data, struct summary_request request, struct summary_view view,
                  struct answer_target target, bool *is_unjudged, struct error *err);
/* Prints the summary of the ledger's points that are wanted and done, or nothing if there is no row.
 * Says nothing of missing points. Returns the exit status, or -1. */
int summary_of_ledger(struct arena *arena, const struct ledger *ledger, struct table_target target,
                      struct error *err);

#endif
