#include "runner/scheduler/operations.h"

#include <time.h>

int scheduler_cluster(struct arena *arena, struct host *host, struct queue_address address, const char **name,
                      struct error *err) {
    const struct scheduler_call call = {.address = address, .function = "name_cluster"};
    struct answer answer;
    if (scheduler_call(arena, host, &call, &answer, err) < 0) return -1;
    if (answer.status != 0)
        return error_set(err, "cannot tell which cluster this is: %s",
                         reply_words(arena, answer.status, answer.output));
    *name = text_string(arena, text_trim(answer.output));
    return 0;
}

/* The script goes by its plain name from its own folder, since some schedulers split a path at spaces. */
int scheduler_submit(struct arena *arena, struct host *host, struct queue_address address, const char *folder,
                     const char *file, struct strings after, struct submit_reply *reply, struct error *err) {
    struct scheduler_call call = {.address = address, .function = "submit_job", .folder = folder};
    strings_add(arena, &call.arguments, file);
    strings_add_all(arena, &call.arguments, after);
    struct answer answer;
    if (scheduler_call(arena, host, &call, &answer, err) < 0) return -1;
    return reply_to_submit(arena, address.scheduler, answer, reply, err);
}

int scheduler_ask(struct arena *arena, const struct store_place *place, struct queue_address address,
                  struct queue *queue, struct error *err) {
    *queue = (struct queue){.now = time(NULL), .watched_s = -1};
    if (!scheduler_exists(arena, address.scheduler)) {
        queue->silence = arena_printf(arena, "this qsweep does not know the scheduler %s", address.scheduler);
        return 0;
    }
    const struct scheduler_call call = {
        .address = address, .function = "list_jobs", .store = place->home_path};
    struct answer answer;
    if (scheduler_call(arena, place->host, &call, &answer, err) < 0) return -1;
    return reply_to_ask(arena, address.scheduler, answer, queue, err);
}

int scheduler_cancel(struct arena *arena, struct host *host, struct queue_address address, struct strings ids,
                     struct error *err) {
    if (!ids.count) return 0;
    const struct scheduler_call call = {.address = address, .function = "cancel_jobs", .arguments = ids};
    struct answer answer;
    if (scheduler_call(arena, host, &call, &answer, err) < 0) return -1;
    return reply_to_cancel(arena, address.scheduler, answer, err);
}
