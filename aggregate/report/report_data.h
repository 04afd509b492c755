/* report_data.h: the summaries that a report is drawn from. */
#ifndef QSWEEP_AGGREGATE_REPORT_REPORT_DATA_H
#define QSWEEP_AGGREGATE_REPORT_REPORT_DATA_H

#include "aggregate/report/figure.h"
#include "aggregate/report/report.h"
#include "aggregate/views/guess.h"

struct report_data {
    struct dataset *data;
    const struct report_request *request;
    struct summary summary;
    struct summary peers; /* with no groups unless the rows have the columns of a peer matrix */
    struct guess guess;
};

/* A page also needs the phases and the peers. */
int report_data_make(struct dataset *data, const struct report_request *request, bool for_page,
                     struct report_data *study, struct error *err);
/* False for a counter of repeats, and for a phase that was measured only to be stacked. */
bool report_data_shows(const struct report_data *study, const struct section *section, size_t metric);
struct wishes report_data_wishes(const struct report_data *study);
/* Applies --log. */
void report_data_set_scales(const struct report_data *study, struct figure *figure);

#endif
