/* inquiry.h: asks a machine about itself, and hands the answers to Lua. */
#ifndef QSWEEP_INQUIRY_H
#define QSWEEP_INQUIRY_H

#include "runner/host/host.h"
#include "runner/lua/call.h"

/* Appends what `function` of templates/site_survey.sh prints on the host. */
int inquire(struct buffer *survey, struct host *host, const char *function, struct error *err);
/* Appends an answer in the same form. */
void inquiry_add(struct buffer *survey, const char *name, struct text answer);

/* Like call_lua, with the survey as one more option. */
const struct datum *inquiry_call(struct arena *arena, const char *function, const struct args *args,
                                 const struct buffer *survey, struct error *err);

#endif
