#include "common/base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { USUAL_WORKERS = 4 };

size_t workers_count(size_t asked, size_t pieces_of_work) {
    cpu_set_t usable;
    size_t count =
        sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : USUAL_WORKERS;
    if (count > USUAL_WORKERS) count = USUAL_WORKERS;
    if (asked) count = asked < MOST_WORKERS ? asked : MOST_WORKERS;
    if (count > pieces_of_work) count = pieces_of_work;
    return count ? count : 1;
}

struct worker {
    pthread_t thread;
    void (*work)(void *context, size_t number);
    void *context;
    size_t number;
};

static void *start_worker(void *argument) {
    const struct worker *worker = argument;
    worker->work(worker->context, worker->number);
    return NULL;
}

void workers_run(size_t count, void (*work)(void *context, size_t number),
                 void (*oversee)(void *context, size_t started), void *context) {
    struct worker workers[MOST_WORKERS];
    size_t started = 0;
    for (; started + !oversee < count; started++) {
        workers[started] = (struct worker){.work = work, .context = context, .number = started};
        if (pthread_create(&workers[started].thread, NULL, start_worker, &workers[started]) != 0) break;
    }
    if (oversee)
        oversee(context, started);
    else
        work(context, started);
    while (started) pthread_join(workers[--started].thread, NULL);
}

/* A refusal costs only speed. ThreadSanitizer would take two descriptors with one number for a race. */
void workers_own_descriptors(void) {
#ifndef __SANITIZE_THREAD__
    if (syscall(SYS_gettid) != getpid()) unshare(CLONE_FILES);
#endif
}
