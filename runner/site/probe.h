/* probe.h: asks a machine about itself, and hands the answers to Lua. */
#ifndef QSWEEP_SITE_PROBE_H
#define QSWEEP_SITE_PROBE_H

#include "runner/config/call.h"
#include "runner/host/host.h"

/* Appends what `function` of templates/probes/site.sh prints on the host. */
int probe_ask(struct buffer *survey, struct host *host, const char *function, struct error *err);
/* Appends an answer in the same form. */
void probe_add(struct buffer *survey, const char *name, struct text answer);

#endif
