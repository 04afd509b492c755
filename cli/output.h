/* output.h: keeps -o from replacing what a command reads. Sweeps and folders of results have checks of their
 * own. */
#ifndef QSWEEP_CLI_OUTPUT_H
#define QSWEEP_CLI_OUTPUT_H

#include "cli/command.h"
#include "runner/points/campaign.h"

/* A mistake if -o names a file of a run store, or one that the call also gives as an input. */
int output_check(struct arena *arena, const struct args *args, struct error *err);
/* A mistake if -o names the sweep, its site, a source or an external file. */
int output_check_campaign(struct arena *arena, const struct args *args, const struct campaign *campaign,
                          struct error *err);
/* Call it after the command. If that replaced the file of -o, and the file lies among the inputs, it gets a
 * receipt. `inode_before` is that of the old file, or "". */
void output_note_written(struct arena *arena, const struct args *args, const char *inode_before);

#endif
