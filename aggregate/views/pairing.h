/* pairing.h: summarises two sets of results alike, and finds the rows that stand for each other. */
#ifndef QSWEEP_AGGREGATE_VIEWS_PAIRING_H
#define QSWEEP_AGGREGATE_VIEWS_PAIRING_H

#include "aggregate/stats/levels.h"
#include "aggregate/views/compare.h"

enum side { OLD, NEW, SIDES };

struct pair {
    const struct summary_row *rows[SIDES]; /* NULL where a side has none */
    double old_factor;                     /* brings the old values to the new ones' unit */
};

struct pairing {
    struct dataset *data[SIDES];
    struct summary summaries[SIDES];
    /* The matched columns, which are the first of both summaries, with the levels of both: */
    struct summary_column *columns;
    size_t column_count;
    struct pair *pairs; /* by those columns, and then by metric */
    size_t pair_count;
};

/* Starts as {.data = {old, new}}. */
int pairing_make(struct pairing *pairing, const struct comparison_request *request, struct error *err);
/* The newer row's, or else the older one's. */
enum direction pair_direction(const struct pair *pair);
/* Adds a problem that says why no row has a partner. */
void pairing_explain_no_match(const struct pairing *pairing);

#endif
