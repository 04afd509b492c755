/* trial.h: the sweep of templates/site_check on each of a site's partitions and toolchains. They share one
 * invocation, so one connection, and one store in a folder that is removed afterwards. */
#ifndef QSWEEP_TRIAL_H
#define QSWEEP_TRIAL_H

#include "runner/site/findings.h"
#include "runner/submit/invocation.h"

struct choice {
    struct campaign campaign;
    struct series_key key;
    struct strings build_keys;
    struct site_findings findings;
};

struct trial {
    struct invocation invocation;
    struct choice *choices;
    size_t choice_count;
    const char *folder, *home_folder; /* on this machine, and on the site's */
    bool may_have_jobs;
};

/* `listed` are the choices of lua/site/choices.lua. Close the trial even if this fails. */
int trial_open(struct arena *arena, const struct args *args, const struct datum *listed, struct trial *trial,
               struct error *err);
/* Makes the invocation that of this choice. */
void trial_turn_to(struct trial *trial, const struct choice *choice);
/* Cancels its jobs, and removes its folders. */
void trial_close(struct arena *arena, struct trial *trial);

#endif
