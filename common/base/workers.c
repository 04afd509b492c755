#include "common/base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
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
    const cpu_set_t *usable; /* NULL if it starts wherever the kernel puts it */
};

static void *start_worker(void *argument) {
    const struct worker *worker = argument;
    if (worker->usable) sched_setaffinity(0, sizeof *worker->usable, worker->usable);
    worker->work(worker->context, worker->number);
    return NULL;
}

/* The kernel may leave a new thread on its maker's core for many milliseconds, while other cores are idle.
 * Returns how many other cores there are. */
static size_t start_on_other_cores(pthread_attr_t *attributes, cpu_set_t *usable) {
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof *usable, usable) != 0) return 0;
    cpu_set_t others = *usable;
    CPU_CLR((size_t)own, &others);
    if (pthread_attr_setaffinity_np(attributes, sizeof others, &others) != 0) return 0;
    return (size_t)CPU_COUNT(&others);
}

void workers_run(size_t count, void (*work)(void *context, size_t number),
                 void (*oversee)(void *context, size_t started), void *context) {
    struct worker workers[MOST_WORKERS];
    size_t started = 0;
    pthread_attr_t attributes;
    cpu_set_t usable;
    pthread_attr_init(&attributes);
    size_t other_cores = count > !oversee ? start_on_other_cores(&attributes, &usable) : 0;
    for (; started + !oversee < count; started++) {
        bool is_placed = started < other_cores;
        workers[started] = (struct worker){
            .work = work, .context = context, .number = started, .usable = is_placed ? &usable : NULL};
        if (pthread_create(&workers[started].thread, is_placed ? &attributes : NULL, start_worker,
                           &workers[started]) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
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
