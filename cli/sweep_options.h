/* sweep_options.h: the options of the commands that take a sweep file. */
#ifndef QSWEEP_CLI_SWEEP_OPTIONS_H
#define QSWEEP_CLI_SWEEP_OPTIONS_H

#include "cli/command.h"
#include "runner/submit/invocation.h"

extern const struct cli_option site_options[], sweep_options[], repeat_options[], redo_options[];

/* Writes nothing. Close the invocation even if this fails. */
int sweep_options_open(struct arena *arena, const struct args *args, enum purpose purpose,
                       struct invocation *invocation, struct error *err);
/* 1 with --redo, else 0. --where without it is a mistake. */
int redo_is_asked(const struct args *args, struct error *err);
/* With --redo, voids the results that --where selects, so that their points are new. */
int redo_as_asked(struct arena *arena, const struct args *args, struct invocation *invocation,
                  struct error *err);

#endif
