#include "cli/answer_options.h"

const struct cli_option answer_options[] = {
    {.name = "metric",
     .value = "M",
     .repeatable = true,
     .help =
         "use these columns (default: the sweep's metrics); M=higher or M=lower says which way is better"},
    {.name = "threshold",
     .value = "PERCENT",
     .help = "the largest difference that does not matter (default: 5%)"},
    {.name = "sort",
     .value = "COLUMN",
     .help = "order the rows by this column; -COLUMN puts the largest first"},
    {0},
};

struct answer_target args_answer_target(const struct args *args) {
    return (struct answer_target){.table = args_table_target(args), .sort = args_value(args, "sort")};
}

int args_threshold(const struct args *args, double *threshold, struct error *err) {
    const char *typed = args_value(args, "threshold");
    *threshold = DEFAULT_THRESHOLD;
    if (!typed) return 0;
    struct text text = text_of(typed);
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
