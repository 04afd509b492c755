/* follow.h: the loops of `submit` and `run`. */
#ifndef QSWEEP_SUBMIT_FOLLOW_H
#define QSWEEP_SUBMIT_FOLLOW_H

#include "runner/submit/round.h"

/* One round, tried again for a few seconds while the scheduler or the connection falters. `arena` is emptied
 * first, and holds the round. */
int submit_persistently(struct arena *arena, struct invocation *invocation, struct round *round,
                        struct error *err);

/* Submits and waits until every point is done or has had its try, or until nothing more can be done. On
 * SIGINT or SIGTERM it stops the jobs that it started on this machine, and ends the program by that signal.
 */
int follow_campaign(struct arena *arena, struct invocation *invocation, struct round *round,
                    struct error *err);

#endif
