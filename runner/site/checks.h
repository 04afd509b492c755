/* checks.h: the steps of `site check`, for the choice that the check is turned to. A step that fails is
 * a finding, and no error. */
#ifndef QSWEEP_SITE_CHECKS_H
#define QSWEEP_SITE_CHECKS_H

#include "runner/site/check_run.h"

/* Asks the scheduler whether it would take a job for a whole node as the file describes it. */
int check_directives(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                     struct error *err);
/* Runs the job's script with bash on the login node. */
int check_on_login(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                   struct error *err);
/* Submits the job if that is still to do, and waits for it. Returns 1 if it may be left in the queue. */
int check_in_job(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                 struct error *err);

#endif
