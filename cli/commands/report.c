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
     .help = "plot these columns, or speedup, or efficiency (default: the sweep's metrics); M=higher or "
             "M=lower says which way is better"},
    {.name = "series",
     .value = "A,B",
     .repeatable = true,
     .help = "draw a line or a bar for each value of these columns (default: sites, GPUs and what the sweep "
             "compares)"},
    {.name = "heatmap",
     .value = "A,B",
     .help = "draw a heat map with A across and B upwards, and mark the best cell"},
    {.name = "best",
     .value = "A,B",
     .repeatable = true,
     .help = "the columns among whose values the best is named (default: the parameters that are no problem "
             "size)"},
    {.name = "metric",
     .value = "M",
     .repeatable = true,
     .help = "the column that --y speedup or efficiency is of (default: the sweep's metrics)"},
    {.name = "baseline",
     .value = "COLUMN=VALUE",
     .repeatable = true,
     .help = "what a speedup is against, as in nodes=1,threads=1 (default: the smallest value of the "
             "resource that varies)"},
    {.name = "interval",
     .value = "STYLE",
     .help = "whiskers, bands or none: how confidence intervals are drawn (default: bands on long lines)"},
    {.name = "range", .help = "draw the minimum and the maximum in place of the confidence interval"},
    {.name = "log",
     .value = "AXES",
     .help = "x, y, xy or none: the logarithmic axes (default: as the values suggest)"},
    {.name = "title", .value = "TEXT", .help = "the title of the page or of the figure"},
    {.name = "x-label", .value = "TEXT", .help = "the label of the x axis (default: the column's name)"},
    {.name = "y-label",
     .value = "TEXT",
     .help = "the label of the y axis (default: the metric's name and unit)"},
    {.name = "width",
     .value = "PIXELS",
     .help = "the width of an SVG figure; 320 suits one column of a paper (default: 480)"},
    {.name = "no-caption", .help = "print an SVG figure's caption on stderr, and leave it out of the figure"},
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
                                     .baseline = args_values(arena, args, "baseline"),
                                     .interval = args_value(args, "interval"),
                                     .width = args_value(args, "width"),
                                     .title = args_value(args, "title"),
                                     .x_label = args_value(args, "x-label"),
                                     .y_label = args_value(args, "y-label"),
                                     .range = args_value(args, "range"),
                                     .no_caption = args_value(args, "no-caption"),
                                     .metric = args_names(arena, args, "metric"),
                                     .heatmap = args_names(arena, args, "heatmap"),
                                     .best = args_names(arena, args, "best"),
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
    .details = "PATH is as for aggregate. A page starts with the findings: the best combination, the steps "
               "of a history, and hosts that are outliers. A point is a median, as summary gives it. Its "
               "whiskers are its 95% confidence interval, or with fewer than six measurements the minimum "
               "and the maximum. Rows that differ in a parameter never share a point.",
    .example = "qsweep report runs/ -o report.html",
    .options = {report_options, work_options, result_options},
    .run = run,
};
