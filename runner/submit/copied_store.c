#include "runner/submit/copied_store.h"

void count_originals_jobs_as_unknown(struct arena *arena, const struct invocation *invocation,
                                     struct sweep_status *standing) {
    const struct plan *original = NULL;
    for (size_t row = 0; row < invocation->campaign.points.row_count; row++) {
        const struct entry *entry = &standing->ledger.entries[row];
        if (entry->done || !entry->job || !job_is_live(entry->job)) continue;
        if (place_is_home_of(&invocation->place, entry->job->plan)) continue;
        enum state state = state_of(NULL, &standing->ledger, entry).state;
        if (state != STATE_QUEUED && state != STATE_RUNNING) continue;
        standing->counts[state]--;
        standing->counts[STATE_UNKNOWN]++;
        original = entry->job->plan;
    }
    if (original)
        standing->waiting =
            arena_printf(arena,
                         "this store is a copy, and their live job writes only to %s. When that "
                         "job has ended, copy the store again, or run these points here",
                         original->home_path);
}
