#include "aggregate/views/summary_table.h"
#include "cli/answer_options.h"
#include "cli/result_options.h"

static const struct cli_option summary_options[] = {
    {.name = "by",
     .value = "A,B",
     .repeatable = true,
     .help = "group by these columns (default: tags, parameters, resources and keys)"},
    {.name = "best",
     .value = "A,B",
     .repeatable = true,
     .help = "show the best values of these columns, and those that cannot be told from them"},
    {.name = "baseline",
     .value = "COLUMN=VALUE",
     .repeatable = true,
     .help = "add speedup, efficiency and a verdict against the rows with this value, or with several, as in "
             "nodes=1,threads=1"},
    {.name = "outliers",
     .value = "COLUMN",
     .help = "show the values, as of host, that are worse than their fellows; exit 1 if there are any, and 3 "
             "if none could be judged"},
    {.name = "pivot", .value = "COLUMN", .help = "show a column of medians for each of its values"},
    {.name = "statistic",
     .value = "NAME",
     .help = "show this in the pivot (default: median, or speedup with a baseline)"},
    {0},
};

static int read_view(struct arena *arena, const struct args *args, struct summary_view *view,
                     struct error *err) {
    *view = (struct summary_view){.pivot = args_value(args, "pivot"),
                                  .statistic = args_value(args, "statistic"),
                                  .baseline = args_values(arena, args, "baseline"),
                                  .outliers = args_value(args, "outliers"),
                                  .best = args_names(arena, args, "best")};
    if (args_value(args, "best") && !view->best.count)
        return error_mistake(err, "--best needs the name of a column");
    const char *alone = view->best.count ? "best" : view->outliers ? "outliers" : NULL;
    static const char *const tables[] = {"outliers", "baseline", "pivot"};
    for (size_t i = 0; alone && i < COUNT_OF(tables); i++)
        if (!same(tables[i], alone) && args_value(args, tables[i]))
            return error_mistake(err, "--%s and --%s ask for different tables; give one of them", alone,
                                 tables[i]);
    if (args_value(args, "threshold") && !alone && !view->baseline.count)
        return error_mistake(err, "--threshold is for --baseline, --best and --outliers");
    if (args_value(args, "work") && !view->baseline.count)
        return error_mistake(err, "--work is for --baseline");
    return args_threshold(args, &view->threshold, err);
}

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    struct summary_view view;
    if (result_options_read(arena, args, &options, err) < 0 || read_view(arena, args, &view, err) < 0)
        return -1;
    struct summary_request request = {.by = args_names(arena, args, "by"),
                                      .metrics = args_names(arena, args, "metric")};
    struct dataset *data = dataset_open(arena, &options, err);
    if (!data) return -1;
    bool is_unjudged = false;
    int status = summary_print(data, request, view, args_answer_target(args), &is_unjudged, err);
    if (status == 0) status = dataset_report(data);
    if (status == 0 && is_unjudged) status = EXIT_UNSURE;
    dataset_close(data);
    return status;
}

const struct command summary_command = {
    .name = "summary",
    .operands = "PATH...",
    .summary = "show each metric's median and spread, the best values, or speedups",
    .details =
        "PATH is as for aggregate. A terminal gets a row for each group. CSV has a row for each group and "
        "metric, with count, min, median, mean, stddev, max, and the median's 95% interval.\n\n"
        "Empty cells, nan and N/A are missing, and never count as 0.",
    .example = "qsweep summary runs/ --best block",
    .options = {summary_options, answer_options, work_options, result_options, table_options},
    .run = run,
};
