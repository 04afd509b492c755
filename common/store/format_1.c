#include "common/store/format_1.h"

#include <sys/stat.h>
#include <unistd.h>

void format_1_complete_plan(struct arena *arena, struct plan *plan) {
    /* That format had one scheduler without a queue, and named it so. */
    bool has_queue = !same(plan->scheduler, "local");
    plan->flags = (struct scheduler_flags){.has_queue = has_queue,
                                           .allocates = has_queue,
                                           .per_host = !has_queue,
                                           .multi_node = has_queue,
                                           .arrays = has_queue};
    plan->point_source = "grid";
    struct stat folder;
    if (stat(plan->path, &folder) == 0 && folder.st_uid != geteuid())
        plan->user = arena_printf(arena, "%u", (unsigned)folder.st_uid);
}
