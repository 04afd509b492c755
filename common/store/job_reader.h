/* job_reader.h: reads the jobs' files of records on several threads, and hands them over in order. */
#ifndef QSWEEP_STORE_JOB_READER_H
#define QSWEEP_STORE_JOB_READER_H

#include "common/store/digest_cache.h"
#include "common/store/jobs.h"

struct job_reading {
    struct job *jobs;
    size_t job_count;
    const struct reading *reading; /* with none, a point that exited 0 is accepted */
    struct digest_cache *cache;    /* optional */
    struct arena *kept_files; /* optional: small files stay here, for a caller that reads their rows next */
    /* Gets one job after another, on any thread, with a digest for each attempt. They last for the call. */
    int (*visit)(void *context, struct job *job, const struct digest *digests, struct error *err);
    void *context;
};

/* The facts and failures end up in `arena`, which `visit` may use meanwhile. */
int jobs_read(struct arena *arena, const struct job_reading *reading, struct error *err);

#endif
