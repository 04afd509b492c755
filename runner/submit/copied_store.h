/* copied_store.h: the jobs that a copy of a store finds in its plans, and that write only to the original. */
#ifndef QSWEEP_SUBMIT_COPIED_STORE_H
#define QSWEEP_SUBMIT_COPIED_STORE_H

#include "runner/submit/sweep_status.h"

/* Their points count as unknown, and not as queued or running, since no result of theirs will arrive here. */
void count_originals_jobs_as_unknown(struct arena *arena, const struct invocation *invocation,
                                     struct sweep_status *standing);

#endif
