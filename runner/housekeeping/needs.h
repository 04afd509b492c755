/* needs.h: what a store's plans still need of its builds, prepared folders and snapshots. */
#ifndef QSWEEP_HOUSEKEEPING_NEEDS_H
#define QSWEEP_HOUSEKEEPING_NEEDS_H

#include "runner/status/views.h"

/* In rising order. */
enum need {
    NEED_NONE,
    NEED_SHOWN,  /* tables show the plan's results, so export needs its sources */
    NEED_LATEST, /* it belongs to the last run on its partition and toolchain, which the user may go on with
                  */
    NEED_LIVE,   /* it has a job that is queued or running, or that may be */
};

struct needs {
    const struct store *store;
    enum need *of_plans;  /* in the order of the store's plans */
    struct text *scripts; /* of each plan of format 1, whose keys are only there */
    const char *silence;  /* why some plans were taken for live without an answer of the scheduler, or NULL */
};

/* Asks the scheduler. */
int needs_find(struct arena *arena, struct views *views, struct view *view, struct needs *needs,
               struct error *err);
/* The greatest need among the plans that use this key of a build, a prepare step or a snapshot. */
enum need need_of_key(const struct needs *needs, const char *key);
/* A plan that cannot be read counts as live. */
enum need need_of_plan(const struct needs *needs, uint64_t number);

#endif
