/* scheduler.h: all that differs between schedulers, beside their templates. */
#ifndef QSWEEP_SCHEDULER_SCHEDULER_H
#define QSWEEP_SCHEDULER_SCHEDULER_H

#include "common/base/text.h"

struct scheduler {
    const char *name;
    const char *template_file;
    const char *directive_prefix; /* "" if it has no directives */
    bool queued;                  /* false: nothing is allocated, and one job runs every point in order */
    bool gpus_follow_cores;
    /* Commands, or functions of templates/host/host.sh: */
    const char *submit; /* takes the script's name */
    const char *test;   /* the same, but only asks whether it would be accepted; NULL without a queue */
    const char *ask;    /* takes the store's path and the clusters */
    const char *cancel; /* takes ids */
    /* Makes a job wait for others to end: this, then their ids. */
    const char *after_option, *after_separator;
};

/* Ends in a zeroed row. */
extern const struct scheduler schedulers[];

/* NULL if there is none of that name. */
const struct scheduler *scheduler_find(const char *name);

#endif
