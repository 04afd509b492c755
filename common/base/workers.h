/* workers.h: runs one function on a few threads. */
#ifndef QSWEEP_BASE_WORKERS_H
#define QSWEEP_BASE_WORKERS_H

#include <stddef.h>

enum { MOST_WORKERS = 64 };

/* Ends a struct of which each thread has one in an array, so that two never write to one cache line. */
struct thread_gap {
    char bytes[128];
};

/* `asked` if that is not 0; else the usable cores, but only a few, since login nodes are shared. */
size_t workers_count(size_t asked, size_t pieces_of_work);

/* Calls `work` on up to `count` threads, each with its number; they share the work out among themselves,
 * because fewer may start. The calling thread is one of them, unless it has `oversee` to run meanwhile;
 * that is told how many started. Returns when all have ended. */
void workers_run(size_t count, void (*work)(void *context, size_t number),
                 void (*oversee)(void *context, size_t started), void *context);

/* For a worker that opens many files and shares none of them. Each call then needs no common lock. */
void workers_own_descriptors(void);

#endif
