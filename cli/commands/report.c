#include "aggregate/report/report.h"
#include "cli/result_options.h"

static const struct cli_option report_options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "FILE.html for a page, or FILE.svg for one figure"},
    {.name = "x",
     .value = "COLUMN",
     .help = "plot against this column (default: the main numeric parameter)"},
    {.name = "y",
     .value = "M",
     .repeatable = true,
     .help =
         "plot these columns (default: the sweep's metrics); M=higher or M=lower says which way is better"},
    {.name = "series",
     .value = "A,B",
     .repeatable = true,
     .help = "draw a line or a bar for each value of these columns (default: site and GPU)"},
    {.name = "log",
     .value = "AXES",
     .help = "x, y, xy or none: the logarithmic axes (default: as the values suggest)"},
    {.name = "by",
     .value = "A,B",
     .repeatable = true,
     .help = "the columns of plain files that are parameters (default: guessed)"},
    {0},
};

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct report_request request = {.output = args_value(args, "output"),
                                     .x = args_value(args, "x"),
                                     .log = args_value(args, "log"),
                                     .y = args_names(arena, args, "y"),
                                     .series = args_names(arena, args, "series"),
                                     .by = args_names(arena, args, "by")};
    struct read_options options;
    if (report_check(&request, err) < 0 || result_options_read(arena, args, &options, err) < 0) return -1;
    struct dataset *data = dataset_open(arena, &options, err);
    if (!data) return -1;
    int status = report_write(data, &request, err) < 0 ? -1 : dataset_report(data);
    dataset_close(data);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "PATH...",
    .summary = "one page of plots and tables that opens offline, or one SVG figure",
    .details = "PATH is as for aggregate. A point is a median, as summary gives it, with whiskers from the "
               "minimum to "
               "the maximum. Rows that differ in a parameter never share a point.",
    .example = "qsweep report runs/ -o report.html",
    .options = {report_options, result_options},
    .run = run,
};
