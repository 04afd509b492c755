#include "cli/command.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    (void)arena, (void)args;
    return error_mistake(err, "clean is not built yet");
}

const struct command clean_command = {
    .name = "clean",
    .operands = "[PATH...]",
    .summary = "free builds and saved folders that nothing needs",
    .example = "qsweep clean runs",
    .run = run,
};
