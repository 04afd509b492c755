#include "cli/store_options.h"
#include "common/base/files.h"
#include "runner/submit/voiding.h"

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct strings where = args_values(arena, args, "where");
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *path = args->operands.items[i], *selector = strrchr(path, '@');
        if (selector && !file_exists(path))
            return error_mistake(err, "%s: forget takes no @; write --where label=%s or --where revision=%s",
                                 path, selector + 1, selector + 1);
    }
    if (!where.count) return error_mistake(err, "forget needs --where, as in: %s", args->command->example);
    struct views views;
    int rc = views_open(arena, args->operands, false, &views, err);
    if (rc == 0) rc = forget_points(arena, &views, where, err);
    views_close(&views);
    return rc;
}

const struct command forget_command = {
    .name = "forget",
    .operands = "PATH...",
    .summary = "take finished points out of tables, and delete nothing",
    .details =
        "It looks at every label, revision and setup under PATH. PATH@all still shows the points. If the "
        "sweep still asks for a forgotten point, its next run measures it again.",
    .example = "qsweep forget runs/halo --where host=node17",
    .options = {point_options},
    .run = run,
};
