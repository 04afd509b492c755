#include "cli/result_options.h"

#include "common/base/workers.h"

const struct cli_option result_options[] = {
    {.name = "where",
     .value = "CONDITION",
     .repeatable = true,
     .help = "keep only the rows where COLUMN=V1,V2, or COLUMN!=V, or <, <=, >, >= V"},
    {.name = "with",
     .value = "A,B",
     .repeatable = true,
     .help = "add columns from the jobs' records, such as cpu,commit, or all"},
    {.name = "partial", .help = "exit 0 even if submitted points have no result"},
    {.name = "path-tags",
     .value = "PATTERN",
     .help = "take tags from plain files' paths, as in '{host}/{job}.csv'"},
    {.name = "tag",
     .value = "NAME=VALUE",
     .repeatable = true,
     .help = "add a column to the rows of plain files"},
    {.name = "gpu-info",
     .value = "FILE",
     .help = "tag plain files with the GPU in saved nvidia-smi or deviceQuery output"},
    {.name = "columns", .value = "A,B", .help = "name the columns of plain files that have no header"},
    {.name = "work",
     .value = "COLUMN",
     .help =
         "for speedups of weak scaling, the column that work is proportional to (default: the sweep's work)"},
    {.name = "threads", .value = "N", .help = "read with N threads (default: the cores, up to 4)"},
    {0},
};

const struct cli_option work_options[] = {
    {.name = "work",
     .value = "COLUMN",
     .help =
         "for speedups of weak scaling, the column that work is proportional to (default: the sweep's work)"},
    {0},
};

struct strings args_names(struct arena *arena, const struct args *args, const char *option) {
    struct strings uses = args_values(arena, args, option), names = {0};
    for (size_t i = 0; i < uses.count; i++) {
        struct strings items = strings_split(arena, uses.items[i], ',');
        for (size_t j = 0; j < items.count; j++) {
            struct text name = text_trim(text_of(items.items[j]));
            if (name.length) strings_add(arena, &names, text_string(arena, name));
        }
    }
    return names;
}

int result_options_read(struct arena *arena, const struct args *args, struct read_options *options,
                        struct error *err) {
    *options = (struct read_options){.paths = args->operands,
                                     .where = args_values(arena, args, "where"),
                                     .with = args_names(arena, args, "with"),
                                     .tags = args_values(arena, args, "tag"),
                                     .columns = args_names(arena, args, "columns"),
                                     .path_tags = args_value(args, "path-tags"),
                                     .gpu_info = args_value(args, "gpu-info"),
                                     .work = args_value(args, "work"),
                                     .output = args_value(args, "output"),
                                     .partial = args_value(args, "partial")};
    const char *threads = args_value(args, "threads");
    uint64_t count = 0;
    if (threads && (!text_to_count(text_of(threads), &count) || count < 1 || count > MOST_WORKERS))
        return error_mistake(err, "--threads %s: expected a number from 1 to %d", threads, MOST_WORKERS);
    options->threads = count;
    if (options->columns.count > MOST_COLUMNS / 2)
        return error_mistake(err, "--columns takes at most %d names", MOST_COLUMNS / 2);
    for (size_t i = 0; i < options->columns.count; i++)
        if (strings_find(options->columns, options->columns.items[i]) != (long)i)
            return error_mistake(err, "--columns names %s twice", options->columns.items[i]);
    return table_target_check(arena, args_table_target(args), err);
}
