/* replies.h: reads what a scheduler says, through its file in lua/schedulers. */
#ifndef QSWEEP_SCHEDULER_REPLIES_H
#define QSWEEP_SCHEDULER_REPLIES_H

#include "common/store/queue.h"
#include "runner/host/host.h"

struct submit_reply {
    enum outcome outcome;
    const char *text; /* the job's id, or the scheduler's words on one line */
    bool array_too_large;
    /* What the scheduler's file knows of these words; "" or NULL if nothing. Advice without a key is for a
     * refusal that passes by itself. */
    const char *blamed_key, *advice;
};

int reply_to_submit(struct arena *arena, const char *scheduler, struct answer answer,
                    struct submit_reply *reply, struct error *err);
/* Fills in the entries and their count of live jobs, or else `silence`. */
int reply_to_ask(struct arena *arena, const char *scheduler, struct answer answer, struct queue *queue,
                 struct error *err);
/* An error, in the scheduler's words, if a job may still be live. */
int reply_to_cancel(struct arena *arena, const char *scheduler, struct answer answer, struct error *err);
/* The output on one line, cut to a length fit for a message. */
const char *reply_words(struct arena *arena, int status, struct text output);

#endif
