/* voiding.h: --redo and forget: a plan that makes earlier results count no more. Nothing is deleted. */
#ifndef QSWEEP_SUBMIT_VOIDING_H
#define QSWEEP_SUBMIT_VOIDING_H

#include "runner/status/views.h"
#include "runner/submit/invocation.h"

/* A selection that is faulty, or that matches no finished point, is a mistake, and changes nothing. */

/* Of the campaign's points. */
int redo_points(struct invocation *invocation, struct strings where, struct error *err);
/* Of every revision, setup and label in the views. */
int forget_points(struct arena *arena, struct views *views, struct strings where, struct error *err);

#endif
