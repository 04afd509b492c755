/* environment.h: the lines of a job script that set up a site's software. */
#ifndef QSWEEP_RENDER_ENVIRONMENT_H
#define QSWEEP_RENDER_ENVIRONMENT_H

#include "runner/config/site.h"

/* They call the functions of templates/job/environment.sh. */
const char *render_environment(struct arena *arena, const struct site *site);

#endif
