/* script.h: the text of a job script. Rendering touches no file and no scheduler. */
#ifndef QSWEEP_RENDER_SCRIPT_H
#define QSWEEP_RENDER_SCRIPT_H

#include "runner/points/campaign.h"

struct script_request {
    const struct campaign *campaign;
    const struct plan *plan; /* with its number, name, home_path and series */
    const struct script *script;
    const struct resources *allocation;
    struct strings build_keys;
    struct strings file_checks;  /* lines for the start of the job */
    struct strings prepare_keys; /* for each of the campaign's preparations */
    /* The job exports these variables, and clears all others whose names match a shell pattern. */
    struct {
        struct strings names, values, patterns;
    } inherited;
};

struct text render_script(struct arena *arena, const struct script_request *request);

/* A script for `qsweep shell`. The request's script has one pack of one point. */
struct shell_request {
    const char *folder;     /* inside the store; it stands for a plan's, and needs a file named "plan" */
    struct strings command; /* none for an interactive shell */
};

struct text render_shell_script(struct arena *arena, const struct script_request *request,
                                const struct shell_request *shell);

#endif
