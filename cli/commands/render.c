#include "cli/sweep_options.h"
#include "common/base/files.h"
#include "runner/submit/publish.h"
#include "runner/submit/withdraw.h"

#include <fcntl.h>
#include <stdio.h>

/* Plans are numbered by the remote store, so these scripts go beside its copy. */
static int write_preview(struct arena *arena, const struct invocation *invocation, struct plan *plan,
                         const struct draft *draft, struct error *err) {
    plan->path = path_join(arena, invocation->place.path, "preview");
    folder_remove(plan->path);
    if (folder_make(plan->path, err) < 0) return -1;
    for (size_t i = 0; i < draft->script_count; i++)
        if (file_write(arena_printf(arena, "%s/%s.sh", plan->path, draft->scripts[i].name),
                       plan_script_text(arena, invocation, plan, draft, i), O_TRUNC, 0666, err) < 0)
            return -1;
    note("the site is remote and was not contacted, so these scripts are for reading only");
    return 0;
}

static int write_scripts(struct arena *arena, struct invocation *invocation, struct error *err) {
    struct sweep_status standing;
    struct draft draft;
    struct plan plan = {0};
    int taken;
    do {
        if (sweep_status_take_and_draft(arena, invocation, &standing, &draft, err) < 0) return -1;
        if (!draft.script_count) {
            note("no point is new or failed, so there is nothing to render");
            return 0;
        }
        if ((taken = withdraw_scripts(arena, invocation, &standing, err)) != 0) continue;
        plan = plan_of_draft(arena, invocation, &standing, &draft);
        taken = invocation->offline ? write_preview(arena, invocation, &plan, &draft, err)
                                    : publish_plan(arena, invocation, &plan, &draft, err);
    } while (taken > 0);
    if (taken < 0) return -1;
    for (size_t i = 0; i < draft.script_count; i++) printf("%s/%s.sh\n", plan.path, draft.scripts[i].name);
    if (draft.building == BUILD_JOB_FIRST)
        note("by hand, submit build.sh first and let it end; otherwise each job builds for itself");
    if (draft.building == BUILD_ON_LOGIN) note("by hand, first run build.sh with bash on the login node");
    return 0;
}

static int render(struct arena *arena, const struct args *args, struct error *err) {
    struct invocation invocation;
    int rc = sweep_options_open(arena, args, PURPOSE_RENDER, &invocation, err);
    if (rc == 0) rc = write_scripts(arena, &invocation, err);
    invocation_close(&invocation);
    return rc;
}

const struct command render_command = {
    .name = "render",
    .operands = "SWEEP",
    .summary = "write the job scripts and print their paths; submit nothing",
    .details =
        "The scripts cover the points that are new or failed. They work when submitted by hand, and their "
        "results then count like any others. A later render, submit or run of their points withdraws those "
        "that are not in the queue.",
    .example = "qsweep render membench --site topaze --partition a100 --account gen1234",
    .options = {sweep_options, repeat_options, site_options},
    .run = render,
};
