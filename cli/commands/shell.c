#include "cli/command.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    (void)arena, (void)args;
    return error_mistake(err, "shell is not built yet");
}

const struct command shell_command = {
    .name = "shell",
    .operands = "SWEEP",
    .summary = "open a shell as one point sees it",
    .example = "qsweep shell runs",
    .run = run,
};
