/* report.h: what `qsweep report` writes: a page of plots and tables, or one figure. */
#ifndef QSWEEP_AGGREGATE_REPORT_REPORT_H
#define QSWEEP_AGGREGATE_REPORT_REPORT_H

#include "aggregate/select/dataset.h"

/* The values of the options of these names; NULL or empty where they were not given. */
struct report_request {
    const char *output, *x, *log, *interval, *width;
    const char *title, *x_label, *y_label;
    struct strings y, series, by, metric, heatmap, best, baseline;
    bool range, no_caption;
};

/* Refuses what is wrong whatever the inputs are. */
int report_check(const struct report_request *request, struct error *err);
/* Leaves the exit status and the words on stderr to dataset_report. */
int report_write(struct dataset *data, const struct report_request *request, struct error *err);

#endif
