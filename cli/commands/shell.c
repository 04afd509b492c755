#include "cli/sweep_options.h"
#include "runner/submit/point_shell.h"

static const struct cli_option options[] = {
    {.name = "where",
     .value = "NAME=VALUE",
     .repeatable = true,
     .help = "choose the point by a parameter, a resource or repeat"},
    {0},
};

static int open_shell(struct arena *arena, const struct args *args, struct invocation *invocation,
                      struct error *err) {
    uint32_t row = 0;
    if (point_shell_choose(arena, &invocation->campaign, args_values(arena, args, "where"), &row, err) < 0)
        return -1;
    return point_shell_open(arena, invocation, row, args->rest, err);
}

static int shell(struct arena *arena, const struct args *args, struct error *err) {
    struct invocation invocation;
    int rc = sweep_options_open(arena, args, PURPOSE_SUBMIT, &invocation, err);
    if (rc == 0) rc = open_shell(arena, args, &invocation, err);
    invocation_close(&invocation);
    return rc;
}

const struct command shell_command = {
    .name = "shell",
    .operands = "SWEEP",
    .summary = "open a shell as one point sees it",
    .details =
        "The shell starts in an empty folder, with the point's values, modules, build and launch. In it, the "
        "command run starts the sweep's own commands. On a cluster it waits for an interactive job with the "
        "point's resources. Words after -- are one command to run in place of the shell, and qsweep exits "
        "with its status. No result is recorded.",
    .example = "qsweep shell solver.lua --where mesh=fine -- run",
    .options = {options, sweep_options, site_options},
    .takes_command = true,
    .run = shell,
};
