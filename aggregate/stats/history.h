/* history.h: the runs of a summary in the order of their submission, and the steps in their results. */
#ifndef QSWEEP_AGGREGATE_STATS_HISTORY_H
#define QSWEEP_AGGREGATE_STATS_HISTORY_H

#include "aggregate/stats/summary.h"

/* One label, revision and setup of one store. */
struct history_run {
    const char *label, *revision, *setup, *commit;
    const char *date; /* YYYY-MM-DD, in UTC */
    int64_t time_s;
    const struct plan *plan; /* its first */
};

struct history_step {
    size_t row, run;      /* the first ones after the step */
    double before, after; /* the medians of the runs' medians, up to the steps on either side */
    double ratio;
    enum change verdict;        /* CHANGE_UNSURE if the metric has no direction */
    const char *changed;        /* since the run before: "code", "setup", "both" or "neither" */
    struct strings setup_parts; /* those that differ */
};

struct history {
    struct history_run *runs;
    size_t run_count;
    uint32_t *run_of_group; /* NO_POSITION for a plain file */
    struct history_step *steps;
    size_t step_count; /* by group and metric, and then in order of time */
    size_t longest;    /* the most runs that any group has */
};

/* The columns in which the runs of one group differ. */
#define RUN_COLUMNS "label", "revision", "setup"

/* The summary is grouped by those of RUN_COLUMNS that tell its runs apart, as it is by default. */
struct history history_find(struct arena *arena, struct dataset *data, const struct summary *summary);

#endif
