#include "cli/command.h"

const struct cli_option table_options[] = {
    {.name = "output", .letter = 'o', .value = "FILE", .help = "write the table to FILE, not to stdout"},
    {.name = "format",
     .value = "FORMAT",
     .help = TABLE_FORMAT_NAMES
     " (default: as -o ends in .tex, .md or .jsonl; else table on a terminal, else csv)"},
    {0},
};

const struct cli_option *command_option(const struct command *command, size_t position) {
    for (size_t group = 0; group < OPTION_GROUPS && command->options[group]; group++)
        for (const struct cli_option *option = command->options[group]; option->name; option++)
            if (position-- == 0) return option;
    return NULL;
}

/* Sets `value` if the word holds one, as in --site=irene or -oall.csv. */
static const struct cli_option *find_option(struct arena *arena, const struct command *command,
                                            const char *word, const char **value, struct error *err) {
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long, *name = arena_copy(arena, start, strcspn(start, "="));
    struct strings known = {0};
    const struct cli_option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        strings_add(arena, &known, option->name);
        if (is_long ? !same(option->name, name) : option->letter != word[1]) continue;
        const char *rest = is_long ? start + strlen(name) : start + 1;
        *value = *rest ? rest + is_long : NULL;
        return option;
    }
    const char *nearest = strings_nearest(known, name);
    if (nearest)
        error_mistake(err, "%s: unknown option %s; did you mean --%s?", command->name, word, nearest);
    else
        error_mistake(err, "%s: unknown option %s; see qsweep %s --help", command->name, word, command->name);
    return NULL;
}

static int take_option(struct arena *arena, struct strings words, size_t *position, struct args *args,
                       struct error *err) {
    const char *value = NULL;
    const struct cli_option *option = find_option(arena, args->command, words.items[*position], &value, err);
    if (!option) return -1;
    if (!option->value && value) return error_mistake(err, "--%s takes no value", option->name);
    if (option->value && !value) {
        if (++*position == words.count || strncmp(words.items[*position], "--", 2) == 0)
            return error_mistake(err, "--%s needs a value: --%s %s", option->name, option->name,
                                 option->value);
        value = words.items[*position];
    }
    if (option->value && !option->repeatable && args_value(args, option->name))
        return error_mistake(err, "--%s is given twice", option->name);
    strings_add(arena, &args->names, option->name);
    strings_add(arena, &args->values, value ? value : "");
    return 0;
}

static int check_operands(struct arena *arena, const struct args *args, struct error *err) {
    const struct command *command = args->command;
    struct strings wanted = {0};
    if (command->operands) wanted = strings_split(arena, command->operands, ' ');
    size_t given = args->operands.count;
    if (given < wanted.count && wanted.items[given][0] != '[')
        return error_mistake(err, "%s needs %s, as in: %s", command->name, command->operands,
                             command->example);
    if (given > wanted.count && !(wanted.count && strstr(command->operands, "...")))
        return error_mistake(err, "%s: unexpected \"%s\"; see qsweep %s --help", command->name,
                             args->operands.items[wanted.count], command->name);
    return 0;
}

int args_parse(struct arena *arena, const struct command *command, struct strings words, struct args *args,
               struct error *err) {
    *args = (struct args){.command = command, .words = words};
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (options_ended && command->takes_command)
            strings_add(arena, &args->rest, word);
        else if (options_ended || word[0] != '-' || !word[1])
            strings_add(arena, &args->operands, word);
        else if (same(word, "--"))
            options_ended = true;
        else if (take_option(arena, words, &i, args, err) < 0)
            return -1;
    }
    return check_operands(arena, args, err);
}

const char *args_value(const struct args *args, const char *name) {
    long position = strings_find(args->names, name);
    return position < 0 ? NULL : args->values.items[position];
}

struct strings args_values(struct arena *arena, const struct args *args, const char *name) {
    struct strings values = {0};
    for (size_t i = 0; i < args->names.count; i++)
        if (same(args->names.items[i], name)) strings_add(arena, &values, args->values.items[i]);
    return values;
}

struct table_target args_table_target(const struct args *args) {
    return (struct table_target){.path = args_value(args, "output"), .format = args_value(args, "format")};
}
