#include "cli/command.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    (void)arena, (void)args;
    return error_mistake(err, "export is not built yet");
}

const struct command export_command = {
    .name = "export",
    .operands = "PATH",
    .summary = "write a folder from which a sweep runs elsewhere",
    .example = "qsweep export runs",
    .run = run,
};
