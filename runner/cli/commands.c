/* The commands, in the order that help lists them. A command is linked in by its file in runner/commands. */
#include "runner/cli/command.h"

#define COMMANDS(X)                                                                                          \
    X(run)                                                                                                   \
    X(submit)                                                                                                \
    X(plan)                                                                                                  \
    X(render) X(status) X(logs) X(cancel) X(fetch) X(aggregate) X(summary) X(compare) X(report) X(site_list) \
        X(site_show) X(site_new) X(site_check) X(sweep_list) X(sweep_new) X(gpus) X(help)

#define DECLARE(name) extern const struct command name##_command __attribute__((weak));
COMMANDS(DECLARE)

#define ADDRESS(name) &name##_command,
const struct command *const commands[] = {COMMANDS(ADDRESS)};
const size_t command_count = COUNT_OF(commands);
