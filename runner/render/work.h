/* work.h: the end of a job script, which lists its builds, prepare steps and points. */
#ifndef QSWEEP_RENDER_WORK_H
#define QSWEEP_RENDER_WORK_H

#include "runner/render/script.h"

const char *render_work(struct arena *arena, const struct script_request *request);
/* The same for the one point of a shell. */
const char *render_shell_work(struct arena *arena, const struct script_request *request);
/* True if the work has anything that runs side by side. */
bool work_uses_slots(const struct script_request *request);

#endif
