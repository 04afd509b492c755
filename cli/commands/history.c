#include "cli/command.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    (void)arena, (void)args;
    return error_mistake(err, "history is not built yet");
}

const struct command history_command = {
    .name = "history",
    .operands = "PATH...",
    .summary = "find the labels at which results changed",
    .example = "qsweep history runs",
    .run = run,
};
