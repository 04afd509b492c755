#include "cli/result_options.h"

#include "common/readers/compute.h"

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
    {.name = "separator",
     .value = "CHARACTER",
     .help = "what parts the cells of plain files: a character, tab or spaces"},
    {.name = "decimal",
     .value = "MARK",
     .help = "the decimal mark of plain files, . or , where numbers such as 1,024 leave a doubt"},
    {.name = "start", .value = "PATTERN", .help = "the header line of the table in plain files"},
    {.name = "stop", .value = "PATTERN", .help = "the line that ends that table"},
    {.name = "skip", .value = "PATTERN", .repeatable = true, .help = "lines of plain files that are no rows"},
    {.name = "rows", .value = "PATH", .help = "in plain JSON files, the dotted path of the array of rows"},
    {.name = "context",
     .value = "NAME=PATTERN",
     .repeatable = true,
     .help = "add a column to plain files with the last match above each row"},
    {.name = "unit",
     .value = "NAME=UNIT",
     .repeatable = true,
     .help = "convert a column of plain files to this unit, as in time=ms"},
    {.name = "compute",
     .value = "NAME=EXPRESSION",
     .repeatable = true,
     .help = "add a column to plain files from a Lua expression over the others"},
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

static int read_named(struct arena *arena, const struct args *args, const char *option, const char *value,
                      struct strings *names, struct strings *values, struct error *err) {
    struct strings uses = args_values(arena, args, option);
    for (size_t i = 0; i < uses.count; i++) {
        struct text rest = text_of(uses.items[i]);
        const char *name = text_string(arena, text_trim(text_cut(&rest, '=')));
        if (!*name || !rest.length)
            return error_mistake(err, "--%s %s: expected NAME=%s", option, uses.items[i], value);
        if (strings_find(*names, name) >= 0) return error_mistake(err, "--%s names %s twice", option, name);
        strings_add(arena, names, name);
        strings_add(arena, values, text_string(arena, rest));
    }
    return 0;
}

static int check_reading(struct arena *arena, const struct reading *reading, struct error *err) {
    struct strings columns = reading->layout_columns;
    if (columns.count > MOST_COLUMNS / 2)
        return error_mistake(err, "--columns takes at most %d names", MOST_COLUMNS / 2);
    for (size_t i = 0; i < columns.count; i++)
        if (strings_find(columns, columns.items[i]) != (long)i)
            return error_mistake(err, "--columns names %s twice", columns.items[i]);
    struct reader_setup setup = {.reading = reading};
    struct table_reader *reader = table_reader_new(arena, &setup, err);
    if (reader && reading->compute_names.count) reader = compute_reader_new(arena, reader, err);
    table_reader_close(reader);
    return reader ? 0 : -1;
}

static int read_reading(struct arena *arena, const struct args *args, struct read_options *options,
                        struct error *err) {
    static const char *const names[] = {"columns", "separator", "decimal", "start", "stop",
                                        "skip",    "rows",      "context", "unit",  "compute"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (args_value(args, names[i])) options->reading_option = names[i];
    struct reading *reading = &options->reading;
    *reading = (struct reading){.layout_start = args_value(args, "start"),
                                .layout_stop = args_value(args, "stop"),
                                .layout_separator = args_value(args, "separator"),
                                .layout_decimal = args_value(args, "decimal"),
                                .layout_rows = args_value(args, "rows"),
                                .layout_skip = args_values(arena, args, "skip"),
                                .layout_columns = args_names(arena, args, "columns")};
    if (!options->reading_option) return 0;
    if (read_named(arena, args, "context", "PATTERN", &reading->context_names, &reading->context_patterns,
                   err) < 0 ||
        read_named(arena, args, "unit", "UNIT", &reading->unit_names, &reading->unit_values, err) < 0 ||
        read_named(arena, args, "compute", "EXPRESSION", &reading->compute_names,
                   &reading->compute_expressions, err) < 0)
        return -1;
    return check_reading(arena, reading, err);
}

int result_options_read(struct arena *arena, const struct args *args, struct read_options *options,
                        struct error *err) {
    *options = (struct read_options){.paths = args->operands,
                                     .where = args_values(arena, args, "where"),
                                     .with = args_names(arena, args, "with"),
                                     .tags = args_values(arena, args, "tag"),
                                     .path_tags = args_value(args, "path-tags"),
                                     .gpu_info = args_value(args, "gpu-info"),
                                     .work = args_value(args, "work"),
                                     .output = args_value(args, "output"),
                                     .partial = args_value(args, "partial")};
    options->has_by = args_value(args, "by");
    options->ignored = args_names(arena, args, "ignore");
    static const char *const grouping[] = {"by", "pivot", "best"};
    for (size_t i = 0; i < COUNT_OF(grouping); i++)
        strings_add_all(arena, &options->grouped, args_names(arena, args, grouping[i]));
    const char *threads = args_value(args, "threads");
    uint64_t count = 0;
    if (threads && (!text_to_count(text_of(threads), &count) || count < 1 || count > MOST_WORKERS))
        return error_mistake(err, "--threads %s: expected a number from 1 to %d", threads, MOST_WORKERS);
    options->threads = count;
    if (read_reading(arena, args, options, err) < 0) return -1;
    return table_target_check(arena, args_table_target(args), err);
}
