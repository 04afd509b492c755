/* reasons.h: tells on stderr why points are failed, queued or unknown. */
#ifndef QSWEEP_STATUS_REASONS_H
#define QSWEEP_STATUS_REASONS_H

#include "common/store/describe.h"
#include "common/store/state.h"

/* A line for each of the commonest reasons among the first `count` entries, behind `prefix`. */
void note_reasons(const struct ledger *ledger, size_t count, const char *prefix);

#endif
