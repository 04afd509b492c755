/* command.h: what a command declares. Parsing, --help, the man page and completion all read these rows. */
#ifndef QSWEEP_CLI_COMMAND_H
#define QSWEEP_CLI_COMMAND_H

#include "common/table/writer.h"

/* Arrays of these end in a zeroed row. */
struct cli_option {
    const char *name;
    const char *value; /* such as "FILE"; NULL for a flag */
    const char *help;
    char letter;
    bool repeatable;
};

struct args;

enum { OPTION_GROUPS = 6 };

struct command {
    const char *name; /* one word, or two */
    /* Such as "SWEEP", "OLD NEW", "[FILE]" or "PATH...": brackets and dots set how many are taken. */
    const char *operands;
    const char *summary; /* one line */
    const char *details; /* optional paragraphs */
    const char *example;
    const struct cli_option *options[OPTION_GROUPS];
    bool output_is_folder; /* and the command checks -o itself */
    bool takes_command;    /* the words after -- are a command, and no operands */
    /* Returns the exit status, or -1 with `err` filled. */
    int (*run)(struct arena *arena, const struct args *args, struct error *err);
};

extern const struct command *const commands[];
extern const size_t command_count;
/* The heading of the group of commands that starts with this one, or NULL. */
const char *command_heading(const struct command *command);
/* -o and --format, for every command that prints a table. */
extern const struct cli_option table_options[];

struct args {
    const struct command *command;
    struct strings operands;
    struct strings names, values; /* the options given, in order */
    struct strings rest;          /* the command after -- */
    struct strings words;         /* all that followed the command's name */
};

/* `words` are those after the command's name. */
int args_parse(struct arena *arena, const struct command *command, struct strings words, struct args *args,
               struct error *err);
/* NULL if the option was not given; "" for a flag that was. */
const char *args_value(const struct args *args, const char *name);
struct strings args_values(struct arena *arena, const struct args *args, const char *name);
struct table_target args_table_target(const struct args *args);

/* The command's option at `position`, counting through its groups; NULL past the last. */
const struct cli_option *command_option(const struct command *command, size_t position);

#endif
