/* manual.h: every command, option and key on one page, from the rows that declare them. */
#ifndef QSWEEP_MANUAL_H
#define QSWEEP_MANUAL_H

#include "runner/lua/datum.h"

/* `keys` is what lua/reference.lua returns. */
void manual_print_markdown(struct arena *arena, const struct datum *keys);
void manual_print_roff(struct arena *arena, const struct datum *keys);

#endif
