/* store_options.h: what the commands share that take run stores and no sweep file. */
#ifndef QSWEEP_CLI_STORE_OPTIONS_H
#define QSWEEP_CLI_STORE_OPTIONS_H

#include "cli/command.h"
#include "runner/status/views.h"

extern const struct cli_option point_options[];

typedef int views_visitor(struct arena *arena, const struct args *args, struct views *views,
                          struct error *err);
/* Opens the stores under the operands, or under `runs`, and returns the exit status of the visit. */
int views_visit(struct arena *arena, const struct args *args, bool fetch_all, views_visitor *visit,
                struct error *err);

#endif
