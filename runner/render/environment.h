/* environment.h: the lines of a job script that set up a site's software. */
#ifndef QSWEEP_ENVIRONMENT_H
#define QSWEEP_ENVIRONMENT_H

#include "runner/lua/datum.h"

/* They call the functions of templates/environment.sh. */
const char *render_environment(struct arena *arena, const struct datum *site);

#endif
