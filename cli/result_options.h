/* result_options.h: the options that all commands which read results share. */
#ifndef QSWEEP_CLI_RESULT_OPTIONS_H
#define QSWEEP_CLI_RESULT_OPTIONS_H

#include "aggregate/select/options.h"
#include "cli/command.h"

/* --where, --with, --partial, --threads and those for plain files. */
extern const struct cli_option result_options[];
/* --work, for the commands that give speedups. */
extern const struct cli_option work_options[];

/* The operands become the paths. Also refuses an unknown --format, before any work is done. */
int result_options_read(struct arena *arena, const struct args *args, struct read_options *options,
                        struct error *err);
/* The names in every use of an option, as in --by A,B --by C. */
struct strings args_names(struct arena *arena, const struct args *args, const char *option);

#endif
