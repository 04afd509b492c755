/* state.h: a point's state, derived from its ledger and never stored. */
#ifndef QSWEEP_STORE_STATE_H
#define QSWEEP_STORE_STATE_H

#include "common/store/ledger.h"

enum state { STATE_DONE, STATE_RUNNING, STATE_QUEUED, STATE_FAILED, STATE_UNKNOWN, STATE_NEW, STATE_COUNT };
extern const char *const state_names[STATE_COUNT];

struct verdict {
    enum state state;
    const char *reason; /* "" if there is nothing to add */
};

/* Reasons that have to be put together are made in `arena`; NULL leaves those out. */
struct verdict state_of(struct arena *arena, const struct ledger *ledger, const struct entry *entry);
/* False for a point that was never submitted and that the latest plan no longer asks for. */
bool state_matters(const struct entry *entry);
bool job_is_live(const struct job *job);

#endif
