/* check_run.h: the sweep of templates/site_check on each of a site's partitions and toolchains. They share
 * one invocation, so one connection, and one store in a folder that is removed afterwards. */
#ifndef QSWEEP_SITE_CHECK_RUN_H
#define QSWEEP_SITE_CHECK_RUN_H

#include "runner/site/findings.h"
#include "runner/submit/invocation.h"

/* A text is NULL where it was not given. */
struct check_request {
    const char *site, *account;
    bool runs; /* in a job, and not on the login node */
};

struct choice {
    struct campaign campaign;
    struct site_findings findings;
};

struct check_run {
    struct invocation invocation;
    struct choice *choices;
    size_t choice_count;
    const char *folder, *home_folder; /* on this machine, and on the site's */
    bool may_have_jobs;
};

/* `listed` are the choices of lua/site/choices.lua. Close the check_run even if this fails. */
int check_run_open(struct arena *arena, const struct check_request *asked, const struct config_value *listed,
                   struct check_run *check_run, struct error *err);
/* Makes the invocation that of this choice. */
void check_run_turn_to(struct check_run *check_run, const struct choice *choice);
/* Cancels its jobs, and removes its folders. */
void check_run_close(struct arena *arena, struct check_run *check_run);

#endif
