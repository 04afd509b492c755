/* report_data.h: the summaries that a report is drawn from. */
#ifndef QSWEEP_AGGREGATE_REPORT_REPORT_DATA_H
#define QSWEEP_AGGREGATE_REPORT_REPORT_DATA_H

#include "aggregate/report/report.h"
#include "aggregate/report/speedup_figure.h"
#include "aggregate/stats/outliers.h"
#include "aggregate/views/guess.h"

/* It points into itself, so it is never copied. */
struct report_data {
    struct dataset *data;
    const struct report_request *request;
    struct figure_style style;
    struct strings metrics;        /* as typed: --y less the ratios, and --metric */
    bool shows_ratio[RATIO_COUNT]; /* --y has asked for it */
    bool shows_only_ratios;
    struct baseline baseline;
    struct guess guess;
    struct summary summary;
    struct section_source source; /* of `summary` */
    struct summary peers;         /* with no groups unless the rows have the columns of a peer matrix */
    struct summary by_host;       /* with no groups unless there are hosts enough to find outliers among */
    struct outliers outliers;
};

/* A page also needs the phases, the peers and the outliers. */
int report_data_make(struct dataset *data, const struct report_request *request, bool for_page,
                     struct report_data *report, struct error *err);
/* False for a counter of repeats, and for a phase that was measured only to be stacked. */
bool report_data_shows(const struct report_data *report, const struct section *section, size_t metric);
bool report_data_has_peers(const struct report_data *report, const struct section *section);
/* The columns of --best, or else those that seem to be choices. */
struct strings report_data_choices(struct arena *arena, const struct report_data *report,
                                   const struct section *section);
/* The newest label of a history. It is the whole section if that is no history, or if an option names the
 * labels. */
struct section report_data_now(struct arena *arena, const struct report_data *report,
                               const struct section *section);
/* A sentence that says so, or NULL if `now` is the whole section. */
const char *report_data_name_now(struct arena *arena, const struct section *now, const struct section *whole);
/* As --x and --series or --heatmap have them. */
struct wishes report_data_wishes(const struct report_data *report);
/* For a speedup: x is the column that was asked for, or else the baseline's or a resource that is scaled. */
struct wishes report_data_ratio_wishes(struct arena *arena, const struct report_data *report,
                                       const struct section *section);
struct ratio_request report_data_ratio(const struct report_data *report, enum ratio ratio);

#endif
