#include "runner/housekeeping/clean.h"
#include "cli/store_options.h"

static const struct cli_option options[] = {
    {.name = "dry-run", .help = "list what would be freed, and change nothing"},
    {.name = "all",
     .help = "also free the builds, prepared folders and failed points' folders of the latest run"},
    {.name = "sources", .help = "also free the sources of older labels, which can then not be exported"},
    {0},
};

static int clean_views(struct arena *arena, const struct args *args, struct views *views, struct error *err) {
    for (size_t i = 0; i < views->count; i++)
        if (views->items[i].only_plan)
            return error_mistake(err, "submissions share their builds, so clean takes a whole store: %s",
                                 views->items[i].place.path);
    const struct clean_request request = {.dry_run = args_value(args, "dry-run"),
                                          .latest_too = args_value(args, "all"),
                                          .sources_too = args_value(args, "sources")};
    clean_stores(arena, views, &request);
    return 0;
}

static int clean(struct arena *arena, const struct args *args, struct error *err) {
    return views_visit(arena, args, false, clean_views, err);
}

const struct command clean_command = {
    .name = "clean",
    .operands = "[PATH...]",
    .summary = "free builds and saved folders that nothing needs",
    .details =
        "It frees the builds, prepared folders and failed points' folders of earlier runs, and the sources "
        "of "
        "replaced revisions. It keeps what live jobs and the latest run use. It deletes no result, no log, "
        "and no file that keep or --profile saved.",
    .example = "qsweep clean runs --dry-run",
    .options = {options},
    .run = clean,
};
