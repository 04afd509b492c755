/* withdraw.h: keeps scripts that may yet start from running points that are planned again. */
#ifndef QSWEEP_SUBMIT_WITHDRAW_H
#define QSWEEP_SUBMIT_WITHDRAW_H

#include "runner/submit/sweep_status.h"

/* Returns 1 if it withdrew any, after which the store must be surveyed again; else 0, or -1. */
int withdraw_scripts(struct arena *arena, const struct invocation *invocation,
                     const struct sweep_status *standing, struct error *err);
/* One that turned up after all would wait in the queue to run nothing, and so would one that is stuck. */
void cancel_withdrawn(struct arena *arena, struct invocation *invocation, const struct ledger *ledger);

#endif
