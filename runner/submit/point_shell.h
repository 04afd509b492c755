/* point_shell.h: a shell that sees what one point sees, and records nothing. */
#ifndef QSWEEP_SUBMIT_POINT_SHELL_H
#define QSWEEP_SUBMIT_POINT_SHELL_H

#include "runner/submit/invocation.h"

/* The first repeat of the one combination that meets the conditions. None or several are a mistake. */
int point_shell_choose(struct arena *arena, const struct campaign *campaign, struct strings where,
                       uint32_t *row, struct error *err);
/* Runs `command`, or an interactive shell if there is none. Returns its exit status. */
int point_shell_open(struct arena *arena, struct invocation *invocation, uint32_t row, struct strings command,
                     struct error *err);

#endif
