#include "common/store/queue.h"

#include "common/base/files.h"

#include <sys/stat.h>

/* A scheduler may give an id again, but only to a job that is submitted after this one was recorded. */
static bool has_recorded_id(struct arena *arena, const struct queue_entry *entry, const struct plan *plan,
                            const struct script *script) {
    enum { CLOCKS_DIFFER_S = 60 };
    struct stat ids;
    return script->outcome == OUTCOME_ACCEPTED && entry->submitted_s && same(entry->id, script->reply) &&
           stat(path_join(arena, plan->path, "ids"), &ids) == 0 &&
           entry->submitted_s <= ids.st_mtime + CLOCKS_DIFFER_S;
}

struct queue_listing queue_find(struct arena *arena, const struct queue *queue, const struct plan *plan,
                                const struct script *script) {
    struct queue_listing found = {0};
    const char *name = plan_job_name(arena, plan, script);
    for (size_t i = 0; i < queue->entry_count; i++)
        if (same(queue->entries[i].name, name) || has_recorded_id(arena, &queue->entries[i], plan, script))
            *ARENA_PUSH(arena, found.entries, found.count) = &queue->entries[i];
    return found;
}
