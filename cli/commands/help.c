/* `qsweep help COMMAND` is `qsweep COMMAND --help`, which main.c answers. This is the rest. */
#include "cli/command.h"
#include "cli/completion.h"
#include "cli/manual.h"
#include "runner/config/call.h"

#include <stdio.h>

static const struct cli_option options[] = {
    {.name = "as",
     .value = "FORM",
     .help =
         "man or markdown for the whole reference, bash or zsh for completion, lua for editors' annotations"},
    {0},
};

static int help(struct arena *arena, const struct args *args, struct error *err) {
    const char *form = args_value(args, "as");
    if (!form || strings_find(STRINGS("man", "markdown", "bash", "zsh", "lua"), form) < 0)
        return error_mistake(err, "--as: expected man, markdown, bash, zsh or lua");
    if (same(form, "bash") || same(form, "zsh")) {
        completion_print(arena, same(form, "bash") ? "completion/bash.sh" : "completion/zsh");
        return 0;
    }
    const struct config_value *keys = call_lua(arena, "reference.all", NULL, NULL, err);
    if (!keys) return -1;
    if (same(form, "man")) manual_print_roff(arena, keys);
    if (same(form, "markdown")) manual_print_markdown(arena, keys);
    if (same(form, "lua")) fputs(config_text(keys, "annotations"), stdout);
    return 0;
}

const struct command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "explain a command, or print the man page or a shell's completion",
    .example = "source <(qsweep help --as bash)",
    .options = {options},
    .run = help,
};
