/* answer_options.h: the options that summary, compare and history share. */
#ifndef QSWEEP_CLI_ANSWER_OPTIONS_H
#define QSWEEP_CLI_ANSWER_OPTIONS_H

#include "aggregate/views/summary_writer.h"
#include "cli/command.h"

/* The exit status where there was too little to judge. */
enum { EXIT_UNSURE = 3 };

/* --metric, --threshold and --sort. */
extern const struct cli_option answer_options[];

struct answer_target args_answer_target(const struct args *args);
/* As a fraction. */
int args_threshold(const struct args *args, double *threshold, struct error *err);

#endif
