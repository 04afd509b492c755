#include "cli/manual.h"

#include "cli/help.h"

#include <ctype.h>

/* Each part is a format for text that `escape` has passed. */
struct style {
    const char *start, *section, *command, *paragraph, *example;
    const char *options_start, *option, *keys_start, *key, *key_with_default;
    const char *(*escape)(struct arena *arena, const char *text);
};

static const char *replace(struct arena *arena, const char *text, char from, const char *to) {
    return strings_join(arena, strings_split(arena, text, from), to);
}

static const char *escape_markdown(struct arena *arena, const char *text) {
    return replace(arena, replace(arena, text, '|', "\\|"), '\n', "\n\n");
}

static const char *escape_roff(struct arena *arena, const char *text) {
    text = replace(arena, replace(arena, replace(arena, text, '\\', "\\e"), '-', "\\-"), '\'', "\\(aq");
    return arena_printf(arena, "\\&%s", replace(arena, replace(arena, text, '`', ""), '\n', "\n.PP\n\\&"));
}

static const struct style markdown = {
    .start = "# Reference\n\nEvery command, option and key. `make docs` writes this page from the program "
             "itself.\n",
    .section = "\n## %s\n",
    .command = "\n### `qsweep %s`\n",
    .paragraph = "\n%s\n",
    .example = "\n```sh\n%s\n```\n",
    .options_start = "\n| Option | Effect |\n|---|---|\n",
    .option = "| `%s` | %s |\n",
    .keys_start = "\n| Key | Meaning |\n|---|---|\n",
    .key = "| `%s` | %s |\n",
    .key_with_default = "| `%s` | %s (default `%s`) |\n",
    .escape = escape_markdown,
};

static const struct style roff = {
    .start = ".TH QSWEEP 1 \"\" \"qsweep " QSWEEP_VERSION "\"\n.SH NAME\n"
             "qsweep \\- run one benchmark sweep on many machines and get one table\n"
             ".SH SYNOPSIS\n.B qsweep\n.I COMMAND\n.RI [ OPTION ...]\n",
    .section = ".SH \"%s\"\n",
    .command = ".SS \"qsweep %s\"\n",
    .paragraph = ".PP\n%s\n",
    .example = ".PP\n.RS\n.nf\n%s\n.fi\n.RE\n",
    .options_start = "",
    .option = ".TP\n\\fB%s\\fR\n%s\n",
    .keys_start = "",
    .key = ".TP\n\\fB%s\\fR\n%s\n",
    .key_with_default = ".TP\n\\fB%s\\fR\n%s (default %s)\n",
    .escape = escape_roff,
};

static void print_command(struct arena *arena, const struct style *style, const struct command *command) {
    const char *usage =
        command->operands ? arena_printf(arena, "%s %s", command->name, command->operands) : command->name;
    char *summary = arena_printf(arena, "%s.", command->summary);
    summary[0] = (char)toupper((unsigned char)summary[0]);
    printf(style->command, style->escape(arena, usage));
    printf(style->paragraph, style->escape(arena, summary));
    if (command->details) printf(style->paragraph, style->escape(arena, command->details));
    printf(style->example, style == &roff ? escape_roff(arena, command->example) : command->example);
    const struct cli_option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        if (i == 0) fputs(style->options_start, stdout);
        printf(style->option, style->escape(arena, help_option_usage(arena, option)),
               style->escape(arena, option->help));
    }
}

static void print_keys(struct arena *arena, const struct style *style, const char *title,
                       const struct config_value *rows) {
    printf(style->section, title);
    fputs(style->keys_start, stdout);
    for (const struct config_value *row = rows->items; row < rows->items + rows->count; row++) {
        const char *fallback = config_text(row, "default");
        printf(*fallback ? style->key_with_default : style->key, config_text(row, "key"),
               style->escape(arena, config_text(row, "doc")), fallback);
    }
}

static void print_manual(struct arena *arena, const struct style *style, const struct config_value *keys) {
    fputs(style->start, stdout);
    printf(style->section, "Commands");
    for (size_t i = 0; i < command_count; i++) print_command(arena, style, commands[i]);
    print_keys(arena, style, "Keys of a site file", config_at(keys, "site"));
    print_keys(arena, style, "Keys of a sweep file", config_at(keys, "sweep"));
    printf(style->section, "Exit status");
    printf(style->paragraph,
           "0: all is well. 1: a point failed or is missing, a file could not be read, or compare found a\n"
           "regression. 2: a mistake in the call or in a Lua file, and nothing was done.");
}

void manual_print_markdown(struct arena *arena, const struct config_value *keys) {
    print_manual(arena, &markdown, keys);
}

void manual_print_roff(struct arena *arena, const struct config_value *keys) {
    print_manual(arena, &roff, keys);
}
