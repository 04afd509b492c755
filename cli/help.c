#include "cli/help.h"

enum { PAGE_WIDTH = 100, OPTION_WIDTH = 26 };

/* Prints `words` from the column `indent`, where the cursor already is. */
static void print_wrapped(const char *words, size_t indent) {
    for (struct text lines = text_of(words); lines.length; putchar('\n')) {
        size_t column = indent;
        for (struct text line = text_cut(&lines, '\n'); line.length;) {
            struct text word = text_cut(&line, ' ');
            if (column > indent && column + 1 + word.length > PAGE_WIDTH) {
                printf("\n%*s", (int)indent, "");
                column = indent;
            }
            column += (size_t)printf("%s%.*s", column > indent ? " " : "", TEXT_ARGS(word));
        }
    }
}

void help_overview(FILE *stream, const char *group) {
    fputs("qsweep runs one benchmark sweep on many machines and returns one table.\n\n"
          "A sweep is a Lua file that names a command and the values to try.\n"
          "A point is one run of that command, with one combination of the values.\n"
          "A site is a Lua file that describes a machine.\n"
          "A store is the folder runs/SWEEP/SITE, which keeps the output of every point.\n\n"
          "usage: qsweep COMMAND [OPTION...]\n",
          stream);
    if (*group) fputc('\n', stream);
    for (size_t i = 0; i < command_count; i++) {
        if (!*group && command_heading(commands[i])) fprintf(stream, "\n%s:\n", command_heading(commands[i]));
        if (strncmp(commands[i]->name, group, strlen(group)) == 0)
            fprintf(stream, "  %-12s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\nexample: qsweep run membench --site local\n"
          "qsweep COMMAND --help gives a command's options; qsweep --version gives the version.\n",
          stream);
}

const char *help_option_usage(struct arena *arena, const struct cli_option *option) {
    struct buffer usage = {.arena = arena};
    if (option->letter) buffer_printf(&usage, "-%c, ", option->letter);
    buffer_printf(&usage, "--%s", option->name);
    if (option->value) buffer_printf(&usage, " %s", option->value);
    return usage.data;
}

void help_for_command(struct arena *arena, const struct command *command) {
    printf("usage: qsweep %s%s%s%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->options[0] ? " [OPTION...]" : "");
    print_wrapped(command->summary, 0);
    if (command->details) {
        putchar('\n');
        print_wrapped(command->details, 0);
    }
    const struct cli_option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        printf("%s  %-*s ", i ? "" : "\n", OPTION_WIDTH, help_option_usage(arena, option));
        print_wrapped(option->help, OPTION_WIDTH + 3);
    }
    printf("\nexample: %s\n", command->example);
}
