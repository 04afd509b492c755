#include "cli/store_options.h"
#include "runner/status/views.h"

/* Opening the views has fetched. */
static int note_local_stores(struct arena *arena, const struct args *args, struct views *views,
                             struct error *err) {
    (void)arena, (void)args, (void)err;
    for (size_t i = 0; i < views->count; i++)
        if (host_is_remote(views->items[i].place.host)) return 0;
    note("no store here is a remote site's, so there is nothing to fetch");
    return 0;
}

static int fetch(struct arena *arena, const struct args *args, struct error *err) {
    return views_visit(arena, args, true, note_local_stores, err);
}

const struct command fetch_command = {
    .name = "fetch",
    .operands = "[PATH...]",
    .summary = "copy what is new from remote sites' stores",
    .details =
        "It brings results, logs and the files that points kept, and changes nothing on the other machine.",
    .example = "qsweep fetch runs/membench/flare",
    .run = fetch,
};
