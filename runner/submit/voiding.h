/* voiding.h: --redo and forget: a plan that makes earlier results count no more. Nothing is deleted. */
#ifndef QSWEEP_SUBMIT_VOIDING_H
#define QSWEEP_SUBMIT_VOIDING_H

#include "runner/status/views.h"
#include "runner/submit/sweep_status.h"

/* A selection that is faulty, or that matches no finished point, is a mistake, and changes nothing. */

/* Of the campaign's points. */
int redo_points(struct invocation *invocation, struct strings where, struct error *err);
/* Writes nothing. The points that redo_points would void join the status's `to_do`, and count as done no
 * more. */
int redo_preview(struct arena *arena, const struct invocation *invocation, struct strings where,
                 struct sweep_status *standing, struct error *err);
/* Of every revision, setup and label in the views. */
int forget_points(struct arena *arena, struct views *views, struct strings where, struct error *err);

#endif
