#include "cli/command.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    (void)arena, (void)args;
    return error_mistake(err, "forget is not built yet");
}

const struct command forget_command = {
    .name = "forget",
    .operands = "PATH...",
    .summary = "take points out of tables",
    .example = "qsweep forget runs",
    .run = run,
};
