/* timeline.h: the labels of a section in the order of their submission, and their places on an axis. */
#ifndef QSWEEP_AGGREGATE_REPORT_TIMELINE_H
#define QSWEEP_AGGREGATE_REPORT_TIMELINE_H

#include "aggregate/stats/summary.h"

struct timeline {
    long column;     /* `label`, or else `revision`; -1 if neither varies */
    uint32_t *ranks; /* for each of its levels, counting from the oldest */
    double *places;  /* for each of its levels: its date, or else its rank */
    bool has_dates;
    bool is_history; /* the labels are runs that follow each other, and not a few variants side by side */
};

/* As in the struct. */
long timeline_column(const struct summary *summary);
/* When a group was submitted. Runs of one second are told apart by their number, which rises with time. */
struct submission {
    int64_t time_s; /* 0 if it is not known */
    uint32_t run;
};
/* `submissions` has one for each group, or is NULL. */
struct timeline timeline_make(struct arena *arena, const struct summary *summary,
                              const struct submission *submissions);

#endif
