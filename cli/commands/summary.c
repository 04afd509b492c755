#include "aggregate/views/summary_table.h"
#include "cli/result_options.h"

static const struct cli_option summary_options[] = {
    {.name = "by",
     .value = "A,B",
     .repeatable = true,
     .help = "group by these columns (default: tags, parameters, resources and keys)"},
    {.name = "metric",
     .value = "M",
     .repeatable = true,
     .help =
         "sum up these columns (default: the sweep's metrics); M=higher or M=lower says which way is better"},
    {.name = "pivot", .value = "COLUMN", .help = "show a column of medians for each of its values"},
    {.name = "statistic",
     .value = "NAME",
     .help = "show this in the pivot (default: median, or speedup with a baseline)"},
    {.name = "baseline",
     .value = "COLUMN=VALUE",
     .help = "add speedup and efficiency against the rows with this value"},
    {0},
};

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    if (result_options_read(arena, args, &options, err) < 0) return -1;
    struct summary_request request = {.by = args_names(arena, args, "by"),
                                      .metrics = args_names(arena, args, "metric")};
    struct summary_view view = {args_value(args, "pivot"), args_value(args, "statistic"),
                                args_value(args, "baseline")};
    struct dataset *data = dataset_open(arena, &options, err);
    if (!data) return -1;
    int status =
        summary_print(data, request, view, args_table_target(args), err) < 0 ? -1 : dataset_report(data);
    dataset_close(data);
    return status;
}

const struct command summary_command = {
    .name = "summary",
    .operands = "PATH...",
    .summary = "count, min, median, mean, stddev and max of each metric in each group",
    .details = "PATH is as for aggregate. Empty cells, nan and N/A are missing, and never count as 0.",
    .example = "qsweep summary runs/ --by site,bytes --pivot site",
    .options = {summary_options, result_options, table_options},
    .run = run,
};
