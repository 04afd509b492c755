/* job_script.h: the parts of a job script that belong to its scheduler. */
#ifndef QSWEEP_SCHEDULER_JOB_SCRIPT_H
#define QSWEEP_SCHEDULER_JOB_SCRIPT_H

#include "runner/config/site.h"
#include "runner/config/sweep.h"

struct job_request {
    const char *name;
    const char *folder, *script; /* the log of task N is FOLDER/SCRIPT.N.log */
    size_t task_count;           /* more than 1 for an array */
    /* All that the job asks for: `time_s` is its limit, and points that run at once are added up. */
    const struct resources *allocation;
};

/* The lines that follow #!. */
const char *scheduler_directives(struct arena *arena, const struct site *site,
                                 const struct job_request *request);
/* The variables and functions that templates/job needs from a scheduler. */
const char *scheduler_job_functions(struct arena *arena, const struct site *site);
/* Shell text for the store's host. It gets the job's allocation, and runs `bash SCRIPT` on its first node
 * with stdin, stdout and the exit status passed through. NULL if the scheduler cannot do that. */
const char *scheduler_interactive_command(struct arena *arena, const struct site *site,
                                          const struct job_request *job, const char *script_path,
                                          bool has_terminal);

#endif
