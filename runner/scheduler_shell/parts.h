/* parts.h: the parts of templates/schedulers/NAME.sh, and running its functions on a login node. */
#ifndef QSWEEP_SCHEDULER_SHELL_PARTS_H
#define QSWEEP_SCHEDULER_SHELL_PARTS_H

#include "common/store/queue.h"
#include "runner/host/host.h"

/* The status of a function that the scheduler does not have. */
enum { SCHEDULER_LACKS_FUNCTION = 99 };

/* Sorted. */
struct strings scheduler_names(struct arena *arena);
bool scheduler_exists(struct arena *arena, const char *name);

/* Appends what follows the line "# part: PART", after the defaults that it does not replace. */
void scheduler_add_part(struct buffer *script, const char *scheduler, const char *part);

/* Appends lines that unset the variables of a job that qsweep itself runs in. */
void scheduler_add_leaving_job(struct buffer *script);

struct scheduler_call {
    struct queue_address address;
    const char *function;
    struct strings arguments;
    const char *folder;    /* to run it in; may be NULL */
    const char *store;     /* may be NULL */
    const char *preamble;  /* shell text to run first; may be NULL */
    bool in_enclosing_job; /* keep the variables of a job that qsweep itself runs in */
};

/* The shell text that calls a function of the part `login`. */
const char *scheduler_call_text(struct arena *arena, const struct scheduler_call *call);
/* Runs a function of the part `login`. It fails only if the host cannot be reached. */
int scheduler_call(struct arena *arena, struct host *host, const struct scheduler_call *call,
                   struct answer *answer, struct error *err);
/* Runs any command without the variables of a job that qsweep itself runs in. */
int scheduler_run_outside_job(struct arena *arena, struct host *host, struct strings words,
                              struct answer *answer, struct error *err);

#endif
