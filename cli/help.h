/* help.h: the text of --help. */
#ifndef QSWEEP_CLI_HELP_H
#define QSWEEP_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

#define QSWEEP_VERSION "0.2.0"

/* Lists the commands whose name starts with `group`, which may be "". */
void help_overview(FILE *stream, const char *group);
void help_for_command(struct arena *arena, const struct command *command);
/* Such as "-o, --output FILE". */
const char *help_option_usage(struct arena *arena, const struct cli_option *option);

#endif
