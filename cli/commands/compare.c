#include "aggregate/views/compare.h"

#include "cli/result_options.h"
#include "common/table/number.h"

static const struct cli_option compare_options[] = {
    {.name = "threshold",
     .value = "PERCENT",
     .help = "fail where a median is worse by more than this (default: 5%)"},
    {.name = "ignore",
     .value = "COLUMNS",
     .repeatable = true,
     .help = "match rows whatever these columns hold"},
    {.name = "by", .value = "A,B", .repeatable = true, .help = "match rows on these columns only"},
    {.name = "metric",
     .value = "M",
     .repeatable = true,
     .help = "compare these columns (default: the sweep's metrics); M=higher or M=lower says which way is "
             "better"},
    {0},
};

static int read_threshold(const char *typed, double *threshold, struct error *err) {
    struct text text = text_of(typed ? typed : "5%");
    bool has_sign = text.length && text.data[text.length - 1] == '%';
    text.length -= has_sign;
    double percent;
    if (!number_read_plain(text_trim(text), &percent) || percent < 0)
        return error_mistake(err, "--threshold %s: expected a percentage, such as 5%%", typed);
    if (!has_sign && percent > 0 && percent < 1)
        return error_mistake(err, "--threshold %s is ambiguous; write %g%% or %g%%", typed, 100 * percent,
                             percent);
    *threshold = percent / 100;
    return 0;
}

static struct dataset *open_side(struct arena *arena, struct read_options options, size_t side,
                                 struct error *err) {
    options.paths = (struct strings){options.paths.items + side, 1};
    return dataset_open(arena, &options, err);
}

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    struct comparison_request request = {.by = args_names(arena, args, "by"),
                                         .ignored = args_names(arena, args, "ignore"),
                                         .metrics = args_names(arena, args, "metric")};
    if (result_options_read(arena, args, &options, err) < 0 ||
        read_threshold(args_value(args, "threshold"), &request.threshold, err) < 0)
        return -1;
    struct dataset *old = open_side(arena, options, 0, err),
                   *new = old ? open_side(arena, options, 1, err) : NULL;
    int status = new ? compare(old, new, &request, args_table_target(args), err) : -1;
    if (status == 0) status = dataset_report(old), status |= dataset_report(new);
    dataset_close(old);
    dataset_close(new);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "ratios of medians between two sets of results; exit 1 on a regression",
    .details =
        "OLD and NEW are paths as for aggregate. Rows are matched on all but revision, setup and label. "
        "The exit status is 1 where a median is worse by more than the threshold, is missing from NEW, or "
        "nothing matches.",
    .example = "qsweep compare runs@monday runs@tuesday --threshold 3%",
    .options = {compare_options, result_options, table_options},
    .run = run,
};
