/* manual.h: every command, option and key on one page, from the rows that declare them. */
#ifndef QSWEEP_CLI_MANUAL_H
#define QSWEEP_CLI_MANUAL_H

#include "runner/config/config_value.h"

/* `keys` is what lua/reference.lua returns. */
void manual_print_markdown(struct arena *arena, const struct config_value *keys);
void manual_print_roff(struct arena *arena, const struct config_value *keys);

#endif
