/* probe.h: asks a machine about itself, and hands the answers to Lua. */
#ifndef QSWEEP_SITE_PROBE_H
#define QSWEEP_SITE_PROBE_H

#include "runner/config/call.h"
#include "runner/host/host.h"

/* Each of these appends to `answers`, in the form that lua/site/probe.lua reads. */

/* The host's name, modules, compilers and MPI. */
int probe_software(struct buffer *answers, struct host *host, struct error *err);
/* An answer named installed_NAME for each scheduler that the host can submit to. */
int probe_installed_schedulers(struct buffer *answers, struct host *host, struct error *err);
/* The scheduler's listings of its partitions and limits. */
int probe_scheduler(struct buffer *answers, struct host *host, const char *scheduler, struct error *err);
void probe_add(struct buffer *answers, const char *name, struct text answer);

#endif
