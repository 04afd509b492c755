#include "aggregate/scan/explain.h"
#include "aggregate/views/combine.h"
#include "cli/result_options.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    if (result_options_read(arena, args, &options, err) < 0) return -1;
    struct dataset *data = dataset_open(arena, &options, err);
    if (!data) return -1;
    int status = (args_value(args, "explain") ? explain : combine)(data, args_table_target(args), err) < 0
                     ? -1
                     : dataset_report(data);
    dataset_close(data);
    return status;
}

static const struct cli_option aggregate_options[] = {
    {.name = "explain",
     .help = "in place of the rows, list each line of the inputs with what it was taken for, and why"},
    {0},
};

const struct command aggregate_command = {
    .name = "aggregate",
    .operands = "PATH...",
    .summary = "combine run stores and plain files into one table",
    .details = "PATH is a run store, a file, or a folder that holds either. Each row is tagged with where it "
               "came from, "
               "and columns are matched by name.\n\n"
               "Of a store, the revision and setup last submitted are read. PATH@REVISION, PATH@LABEL and "
               "PATH@all select others.",
    .example = "qsweep aggregate runs/ -o all.csv",
    .options = {aggregate_options, result_options, table_options},
    .run = run,
};
