/* jobs.h: the jobs of a series, each with its files of records and its entry in the queue. */
#ifndef QSWEEP_STORE_JOBS_H
#define QSWEEP_STORE_JOBS_H

#include "common/store/points.h"
#include "common/store/queue.h"
#include "common/store/record.h"
#include "common/store/store.h"

/* One job of a plan: a script, or one task of its array. */
struct job {
    const struct plan *plan;
    const struct script *script;
    size_t task;
    struct attempt *attempts; /* oldest first */
    size_t attempt_count;
    const char *log;                  /* its name; NULL if the job has no log or no file of records */
    const struct queue_entry *queued; /* NULL if the queue does not list it */
    /* Filled by the ledger: */
    const struct point_list *list; /* of its plan */
    bool has_wanted_points;
    uint64_t busy_us;    /* from the start of its first point to the end of its last, over all its starts */
    uint64_t disk_bytes; /* of its files of records and its `log`, if the ledger's cache has sizes */
};

/* NULL if the job has never started. */
static inline const struct attempt *job_last_attempt(const struct job *job) {
    return job->attempt_count ? &job->attempts[job->attempt_count - 1] : NULL;
}

size_t jobs_count(const struct series *series);
/* Lists the plans' folders, and fills `jobs` in the order of the plans. `queue` may be NULL. */
int jobs_list(struct arena *arena, const struct series *series, const struct queue *queue, struct job *jobs,
              struct error *err);

#endif
