/* completion.h: a shell's completion script, with the commands and options filled in. */
#ifndef QSWEEP_CLI_COMPLETION_H
#define QSWEEP_CLI_COMPLETION_H

#include "common/base/text.h"

void completion_print(struct arena *arena, const char *template_file);

#endif
