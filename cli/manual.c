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

/* The commands that take this group of options. */
static struct strings commands_with(struct arena *arena, const struct cli_option *group) {
    struct strings names = {0};
    for (size_t i = 0; i < command_count; i++)
        for (size_t j = 0; j < OPTION_GROUPS; j++)
            if (commands[i]->options[j] == group) strings_add(arena, &names, commands[i]->name);
    return names;
}

static void print_options(struct arena *arena, const struct style *style, const struct cli_option *group) {
    for (const struct cli_option *option = group; option->name; option++)
        printf(style->option, style->escape(arena, help_option_usage(arena, option)),
               style->escape(arena, option->help));
}

static void print_shared_options(struct arena *arena, const struct style *style) {
    printf(style->section, "Shared options");
    for (size_t i = 0; i < command_count; i++) {
        for (size_t j = 0; j < OPTION_GROUPS && commands[i]->options[j]; j++) {
            struct strings names = commands_with(arena, commands[i]->options[j]);
            if (names.count < 2 || !same(names.items[0], commands[i]->name)) continue;
            const char *users = arena_printf(arena, "For `%s`:", strings_join(arena, names, "`, `"));
            printf(style->paragraph, style->escape(arena, users));
            fputs(style->options_start, stdout);
            print_options(arena, style, commands[i]->options[j]);
        }
    }
}

static void print_command(struct arena *arena, const struct style *style, const struct command *command) {
    const char *usage =
        command->operands ? arena_printf(arena, "%s %s", command->name, command->operands) : command->name;
    char *summary = arena_printf(arena, "%s.", command->summary);
    summary[0] = (char)toupper((unsigned char)summary[0]);
    printf(style->command, style->escape(arena, usage));
    printf(style->paragraph, style->escape(arena, summary));
    if (command->details) printf(style->paragraph, style->escape(arena, command->details));
    printf(style->example, style == &roff ? escape_roff(arena, command->example) : command->example);
    struct strings shared = {0};
    bool has_table = false;
    for (size_t i = 0; i < OPTION_GROUPS && command->options[i]; i++) {
        const struct cli_option *group = command->options[i];
        if (commands_with(arena, group).count > 1) {
            for (const struct cli_option *option = group; option->name; option++)
                strings_add(arena, &shared, option->name);
            continue;
        }
        if (!has_table) fputs(style->options_start, stdout);
        has_table = true;
        print_options(arena, style, group);
    }
    if (!shared.count) return;
    const char *list = arena_printf(arena, "Shared options: `--%s`.", strings_join(arena, shared, "`, `--"));
    printf(style->paragraph, style->escape(arena, list));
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
    for (size_t i = 0; i < command_count; i++) {
        if (command_heading(commands[i])) printf(style->section, command_heading(commands[i]));
        print_command(arena, style, commands[i]);
    }
    print_shared_options(arena, style);
    print_keys(arena, style, "Keys of a site file", config_at(keys, "site"));
    print_keys(arena, style, "Keys of a sweep file", config_at(keys, "sweep"));
    printf(style->section, "Exit status");
    static const char *const statuses[][2] = {
        {"0", "All is well."},
        {"1",
         "A point failed or is missing, a file could not be read, or a regression or an outlier was found."},
        {"2", "The call or a Lua file has a mistake. Nothing was done."},
        {"3", "compare could not tell whether a result became worse. Run more repeats."},
    };
    fputs(style == &markdown ? "\n| Status | Meaning |\n|---|---|\n" : "", stdout);
    for (size_t i = 0; i < COUNT_OF(statuses); i++) printf(style->key, statuses[i][0], statuses[i][1]);
}

void manual_print_markdown(struct arena *arena, const struct config_value *keys) {
    print_manual(arena, &markdown, keys);
}

void manual_print_roff(struct arena *arena, const struct config_value *keys) {
    print_manual(arena, &roff, keys);
}
