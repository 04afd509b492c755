#include "common/store/queue.h"

#include "common/base/files.h"

#include <sys/stat.h>

bool plans_share_queue(const struct plan *a, const struct plan *b) {
    return same(a->scheduler, b->scheduler) && same(a->clusters, b->clusters) &&
           same(a->cluster, b->cluster) && same(a->user, b->user) &&
           (!a->flags.per_host || same(a->home_host, b->home_host));
}

const struct queue *queue_for(const struct queue *queue, const struct plan *plan) {
    for (size_t i = 0; i < queue->other_count; i++)
        if (plans_share_queue(queue->others[i].plan, plan)) return queue->others[i].queue;
    return queue;
}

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
    queue = queue_for(queue, plan);
    const char *name = plan_job_name(arena, plan, script);
    for (size_t i = 0; i < queue->entry_count; i++)
        if (same(queue->entries[i].name, name) || has_recorded_id(arena, &queue->entries[i], plan, script))
            *ARENA_PUSH(arena, found.entries, found.count) = &queue->entries[i];
    return found;
}
