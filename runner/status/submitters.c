#include "runner/status/submitters.h"

#include <time.h>

/* A submitter on another login node cannot be seen, and one whose connection broke may linger. Giving up on
 * it too early loses nothing, since its scripts are withdrawn first. */
enum { LONGEST_SUBMITTING_S = 120 };

static bool awaits_submitting(const struct plan *plan) {
    for (size_t i = 0; i < plan->script_count && !plan_is_rendered_only(plan); i++)
        if (plan->scripts[i].outcome == OUTCOME_NONE) return true;
    return false;
}

int ask_submitters(struct arena *arena, const struct store_place *place, const struct store *store,
                   struct strings *submitting, struct error *err) {
    for (const struct plan *plan = store->plans; plan < store->plans + store->plan_count; plan++) {
        if (!awaits_submitting(plan) || time(NULL) - plan_created_s(plan) > LONGEST_SUBMITTING_S) continue;
        struct answer alive = {0};
        if (same(plan->submitter_host, place->home_host) &&
            host_run(arena, place->host, "is_alive", STRINGS(plan->submitter_process), &alive, err) < 0)
            return -1;
        if (alive.status == 0) strings_add(arena, submitting, plan->name);
    }
    return 0;
}
