/* replies.h: reads what a scheduler says. */
#ifndef QSWEEP_SCHEDULER_REPLIES_H
#define QSWEEP_SCHEDULER_REPLIES_H

#include "common/store/queue.h"

struct submit_reply {
    enum outcome outcome;
    const char *text; /* the job's id, or the scheduler's words on one line */
    bool array_too_large;
};

struct submit_reply reply_to_submit(struct arena *arena, int status, struct text output);
/* Fills in the entries and their count of live jobs, or else `silence`. */
void reply_to_ask(struct arena *arena, int status, struct text output, struct queue *queue);
/* The output on one line, cut to a length fit for a message. */
const char *reply_words(struct arena *arena, int status, struct text output);

#endif
