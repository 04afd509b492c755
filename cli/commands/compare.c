#include "aggregate/views/compare.h"

#include "cli/answer_options.h"
#include "cli/result_options.h"

static const struct cli_option compare_options[] = {
    {.name = "strict", .help = "exit 3 if any verdict is unsure"},
    {.name = "ignore",
     .value = "COLUMNS",
     .repeatable = true,
     .help = "match rows whatever these columns hold"},
    {.name = "by", .value = "A,B", .repeatable = true, .help = "match rows on these columns only"},
    {0},
};

static struct dataset *open_side(struct arena *arena, struct read_options options, size_t side,
                                 struct error *err) {
    options.paths = (struct strings){.items = options.paths.items + side, .count = 1};
    return dataset_open(arena, &options, err);
}

static int compare_and_report(struct dataset *old, struct dataset *new,
                              const struct comparison_request *request, const struct args *args,
                              struct error *err) {
    enum certainty certainty;
    if (compare(old, new, request, args_answer_target(args), &certainty, err) < 0) return -1;
    int status = dataset_report(old);
    status |= dataset_report(new);
    if (status) return status;
    bool is_open = certainty == MAY_BE_WORSE || (certainty == SOME_UNSURE && args_value(args, "strict"));
    return is_open ? EXIT_UNSURE : 0;
}

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct read_options options;
    struct comparison_request request = {.by = args_names(arena, args, "by"),
                                         .ignored = args_names(arena, args, "ignore"),
                                         .metrics = args_names(arena, args, "metric")};
    if (result_options_read(arena, args, &options, err) < 0 ||
        args_threshold(args, &request.threshold, err) < 0)
        return -1;
    struct dataset *old = open_side(arena, options, 0, err);
    struct dataset *new = old ? open_side(arena, options, 1, err) : NULL;
    int status = new ? compare_and_report(old, new, &request, args, err) : -1;
    dataset_close(old);
    dataset_close(new);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "tell real changes between two sets of results from noise; exit 1 on a regression",
    .details =
        "OLD and NEW are paths as for aggregate. PATH@latest is the last label, PATH@previous the one "
        "before it, and PATH@previous:N the N before it. Rows are matched on all but revision, setup and "
        "label.\n\n"
        "The exit status is 1 if a row is worse or is missing from NEW, or if nothing matches. It is 3 if a "
        "median is worse by more than the threshold and there are too few repeats to judge it.",
    .example = "qsweep compare runs@previous runs@latest --threshold 3%",
    .options = {compare_options, answer_options, result_options, table_options},
    .run = run,
};
