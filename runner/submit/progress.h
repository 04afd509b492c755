/* progress.h: a bar on a terminal, and otherwise a plain line now and then. */
#ifndef QSWEEP_SUBMIT_PROGRESS_H
#define QSWEEP_SUBMIT_PROGRESS_H

#include "common/store/state.h"

/* Starts zeroed. */
struct progress {
    char shown[256];
    double shown_at;
    bool bar_is_open;
};

/* `waiting` says why points are queued or unknown, or is "". */
void progress_show(struct progress *progress, const size_t counts[STATE_COUNT], const char *waiting);
/* Call it before anything else is printed. */
void progress_clear(struct progress *progress);
double monotonic_seconds(void);

#endif
