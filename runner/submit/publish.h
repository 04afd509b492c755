/* publish.h: writes a draft into the store as its next plan. */
#ifndef QSWEEP_SUBMIT_PUBLISH_H
#define QSWEEP_SUBMIT_PUBLISH_H

#include "runner/render/script.h"
#include "runner/submit/sweep_status.h"

/* The plan that would follow the standing's last. Its path is the one on this machine. */
struct plan plan_of_draft(struct arena *arena, const struct invocation *invocation,
                          const struct sweep_status *standing, const struct draft *draft);
/* All but its plan, script and allocation. */
struct script_request script_request_of(const struct invocation *invocation);
/* Makes the file `store` again, where a purge has taken it from a store on this machine. */
int restore_identity(struct arena *arena, const struct invocation *invocation, struct error *err);
/* The campaign's point list, if it is missing. */
int publish_list(struct arena *arena, const struct invocation *invocation, struct error *err);
/* The store and the snapshot, where they are missing. */
int publish_sources(struct arena *arena, struct invocation *invocation, struct error *err);
struct text plan_script_text(struct arena *arena, const struct invocation *invocation,
                             const struct plan *plan, const struct draft *draft, size_t position);
/* Publishes the store, the snapshot and the point list where they are missing, and then the plan. Returns 1
 * if another command took the plan's number first. */
int publish_plan(struct arena *arena, struct invocation *invocation, struct plan *plan,
                 const struct draft *draft, struct error *err);

#endif
