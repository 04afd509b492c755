/* record.h: writes a draft into the store as its next plan. */
#ifndef QSWEEP_RECORD_H
#define QSWEEP_RECORD_H

#include "runner/submit/survey.h"

/* The plan that would follow the survey's last. Its path is the one on this machine. */
struct plan plan_of_draft(struct arena *arena, const struct invocation *invocation,
                          const struct survey *survey, const struct draft *draft);
struct text plan_script_text(struct arena *arena, const struct invocation *invocation,
                             const struct plan *plan, const struct draft *draft, size_t position);
/* Publishes the store, the snapshot and the point list where they are missing, and then the plan. Returns 1
 * if another command took the plan's number first. */
int record_plan(struct arena *arena, struct invocation *invocation, struct plan *plan,
                const struct draft *draft, struct error *err);

#endif
