#include "aggregate/views/history_table.h"
#include "cli/answer_options.h"
#include "cli/result_options.h"

static const struct cli_option history_options[] = {
    {.name = "by",
     .value = "A,B",
     .repeatable = true,
     .help = "group by these columns (default: tags, parameters, resources and keys)"},
    {0},
};

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    double threshold;
    if (result_options_read(arena, args, &options, err) < 0 || args_threshold(args, &threshold, err) < 0)
        return -1;
    /* A night that lacks a point is part of the history, and no fault of today's. */
    options.partial = true;
    struct summary_request request = {.by = args_names(arena, args, "by"),
                                      .metrics = args_names(arena, args, "metric")};
    struct dataset *data = dataset_open_every_run(arena, &options, err);
    if (!data) return -1;
    int status = history_print(data, request, threshold, args_answer_target(args), err) < 0
                     ? -1
                     : dataset_report(data);
    dataset_close(data);
    return status;
}

const struct command history_command = {
    .name = "history",
    .operands = "PATH...",
    .summary = "find the runs at which results changed, and whether the code or the setup did",
    .details =
        "PATH is a run store, or a folder of them. Every label, revision and setup is read, in the order of "
        "submission. A step needs three runs on each side.",
    .example = "qsweep history runs",
    .options = {history_options, answer_options, result_options, table_options},
    .run = run,
};
