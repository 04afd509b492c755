#include "runner/scheduler/operations.h"

#include "common/base/shell.h"
#include "runner/scheduler/scheduler.h"

#include <time.h>

int scheduler_cluster(struct arena *arena, struct host *host, struct queue_address address, const char **name,
                      struct error *err) {
    (void)arena, (void)host, (void)err;
    *name = address.clusters;
    return 0;
}

/* The script goes by its plain name from its own folder, since some schedulers split a path at spaces. */
int scheduler_submit(struct arena *arena, struct host *host, struct queue_address address, const char *folder,
                     const char *file, struct strings after, struct submit_reply *reply, struct error *err) {
    const struct scheduler *scheduler = scheduler_find(address.scheduler);
    struct buffer command = {.arena = arena};
    buffer_printf(&command, "in_folder %s without_scheduler_variables %s", shell_word(arena, folder),
                  scheduler->submit);
    if (after.count) {
        buffer_printf(&command, " %s", scheduler->after_option);
        shell_quote(&command, text_of(strings_join(arena, after, scheduler->after_separator)));
    }
    struct answer answer;
    if (host_run(arena, host, command.data, STRINGS(file), &answer, err) < 0) return -1;
    *reply = reply_to_submit(arena, answer.status, answer.output);
    return 0;
}

int scheduler_ask(struct arena *arena, const struct store_place *place, struct queue_address address,
                  struct queue *queue, struct error *err) {
    *queue = (struct queue){.now = time(NULL), .watched_s = -1};
    const struct scheduler *scheduler = scheduler_find(address.scheduler);
    if (!scheduler) {
        queue->silence = arena_printf(arena, "this qsweep does not know the scheduler %s", address.scheduler);
        return 0;
    }
    struct answer answer;
    if (host_run(arena, place->host, arena_printf(arena, "without_scheduler_variables %s", scheduler->ask),
                 STRINGS(place->home_path, address.clusters, address.user), &answer, err) < 0)
        return -1;
    reply_to_ask(arena, answer.status, answer.output, queue);
    return 0;
}

int scheduler_cancel(struct arena *arena, struct host *host, struct queue_address address, struct strings ids,
                     struct error *err) {
    if (!ids.count) return 0;
    const char *command =
        arena_printf(arena, "on_clusters %s without_scheduler_variables %s",
                     shell_word(arena, address.clusters), scheduler_find(address.scheduler)->cancel);
    return host_do(arena, host, command, ids, NULL, err);
}
