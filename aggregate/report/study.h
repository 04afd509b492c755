/* study.h: the summaries that a report is drawn from. */
#ifndef QSWEEP_REPORT_STUDY_H
#define QSWEEP_REPORT_STUDY_H

#include "aggregate/guess.h"
#include "aggregate/report/figure.h"
#include "aggregate/report/report.h"

struct study {
    struct dataset *data;
    const struct report_request *request;
    struct summary summary;
    struct summary peers; /* with no groups unless the rows have the columns of a peer matrix */
    struct guess guess;
};

/* A page also needs the phases and the peers. */
int study_make(struct dataset *data, const struct report_request *request, bool for_page, struct study *study,
               struct error *err);
/* False for a counter of repeats, and for a phase that was measured only to be stacked. */
bool study_shows(const struct study *study, const struct section *section, size_t metric);
struct wishes study_wishes(const struct study *study);
/* Applies --log. */
void study_set_scales(const struct study *study, struct figure *figure);

#endif
