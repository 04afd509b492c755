/* proofs.h: the steps of `site check`, for the choice that the trial is turned to. A proof that fails is a
 * finding, and no error. */
#ifndef QSWEEP_PROOFS_H
#define QSWEEP_PROOFS_H

#include "runner/site/trial.h"

/* Asks the scheduler whether it would take a job for a whole node as the file describes it. */
int prove_directives(struct arena *arena, struct trial *trial, struct site_findings *findings,
                     struct error *err);
/* Runs the job's script with bash on the login node. */
int prove_on_login(struct arena *arena, struct trial *trial, struct site_findings *findings,
                   struct error *err);
/* Submits the job if that is still to do, and waits for it. Returns 1 if it may be left in the queue. */
int prove_in_job(struct arena *arena, struct trial *trial, struct site_findings *findings, struct error *err);

#endif
