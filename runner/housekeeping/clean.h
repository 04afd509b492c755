/* clean.h: frees what a store holds besides results, where nothing needs it any more. */
#ifndef QSWEEP_HOUSEKEEPING_CLEAN_H
#define QSWEEP_HOUSEKEEPING_CLEAN_H

#include "runner/status/views.h"

struct clean_request {
    bool dry_run;     /* lists on stdout what it would free */
    bool latest_too;  /* also the builds, prepared folders and failed points' folders of the latest run */
    bool sources_too; /* also the snapshots that only older labels need */
};

/* Says on stderr what it frees and what it keeps. A store that cannot be cleaned is the views' trouble. */
void clean_stores(struct arena *arena, struct views *views, const struct clean_request *request);

#endif
