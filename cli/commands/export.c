#include "runner/housekeeping/export.h"
#include "aggregate/views/combine.h"
#include "cli/command.h"

static const struct cli_option options[] = {
    {.name = "output", .letter = 'o', .value = "FOLDER", .help = "the new folder to write"},
    {.name = "include",
     .value = "NAME",
     .repeatable = true,
     .help = "send this variable or source file, although it looks like a secret"},
    {0},
};

static int read_options(struct arena *arena, struct strings line, struct strings *words, struct error *err) {
    const struct command *command = NULL;
    for (size_t i = 0; i < command_count; i++)
        if (same(commands[i]->name, line.items[0])) command = commands[i];
    if (!command) return error_set(err, "this qsweep has no command %s", line.items[0]);
    struct args args;
    if (args_parse(arena, command, (struct strings){line.items + 1, line.count - 1}, &args, err) < 0)
        return -1;
    *words = (struct strings){0};
    for (size_t i = 0; i < args.names.count; i++) {
        const char *value = args.values.items[i];
        const struct cli_option *option;
        for (size_t position = 0;
             !same((option = command_option(command, position))->name, args.names.items[i]);)
            position++;
        strings_add(arena, words,
                    arena_printf(arena, "--%s%s%s", option->name, option->value ? "=" : "", value));
    }
    return 0;
}

static int write_table(void *data, const char *path, struct error *err) {
    return combine(data, (struct table_target){.path = path, .format = "csv"}, err);
}

/* Writing the table may read the ledgers anew, so what the export needs of them is noted before. */
static const bool *plans_with_results(struct arena *arena, const struct chosen_series *series) {
    const struct ledger *ledger = series->ledger;
    bool *has_results = ARENA_NEW(arena, bool, series->store->plan_count);
    for (size_t i = 0; ledger && i < ledger->entry_count; i++)
        if (ledger->entries[i].done) has_results[ledger->entries[i].job->plan - series->store->plans] = true;
    return has_results;
}

static int export_dataset(struct arena *arena, const struct args *args, struct dataset *data,
                          struct error *err) {
    size_t count = data->selection.count;
    if (!count)
        return error_mistake(err, "there is no run store with a submission in %s", args->operands.items[0]);
    struct export_series *chosen = ARENA_NEW(arena, struct export_series, count);
    for (size_t i = 0; i < count; i++) {
        const struct chosen_series *series = &data->selection.series[i];
        chosen[i] = (struct export_series){.store = series->store,
                                           .series = series->copies->series,
                                           .has_results = plans_with_results(arena, series)};
    }
    const struct export_request request = {.chosen = chosen,
                                           .count = count,
                                           .folder = args_value(args, "output"),
                                           .include = args_values(arena, args, "include"),
                                           .read_options = read_options,
                                           .write_table = write_table,
                                           .context = data};
    return export_write(arena, &request, err) < 0 ? -1 : dataset_report(data);
}

static int export(struct arena *arena, const struct args *args, struct error *err) {
    const char *folder = args_value(args, "output");
    if (!folder || !*folder || same(folder, "-"))
        return error_mistake(err, "export needs -o FOLDER, as in: %s", args->command->example);
    const struct read_options selection = {.paths = args->operands, .partial = true};
    struct dataset *data = dataset_open(arena, &selection, err);
    if (!data) return -1;
    int status = export_dataset(arena, args, data, err);
    dataset_close(data);
    return status;
}

const struct command export_command = {
    .name = "export",
    .operands = "PATH",
    .summary = "write a folder from which a sweep runs elsewhere",
    .details = "The folder holds the sweep file, the site files and the sources as they were submitted, the "
               "table, and "
               "a script run.sh that gives the same commands again. PATH@LABEL and PATH@REVISION select an "
               "older run.\n\n"
               "Passwords, tokens and private files are left out, and named on stderr.",
    .example = "qsweep export runs/halo -o halo-for-review",
    .options = {options},
    .output_is_folder = true,
    .run = export,
};
