/* draft.h: turns packs of points into scripts, behind the jobs that build and prepare for them. */
#ifndef QSWEEP_POINTS_DRAFT_H
#define QSWEEP_POINTS_DRAFT_H

#include "runner/points/campaign.h"

/* Of a build or a prepare step. */
struct step_status {
    enum { STEP_MISSING, STEP_READY, STEP_UNDER_WAY, STEP_FAILED } state;
    const char *detail; /* the id of the job that is at it, or why it failed */
};

/* One for each of the campaign's builds, or for each of its preparations. */
struct steps {
    struct strings keys;
    struct step_status *statuses;
};

struct draft_request {
    const struct campaign *campaign;
    struct pack to_do; /* in rising order */
    struct steps builds, preparations;
    size_t most_jobs, max_array;
};

struct draft {
    struct script *scripts;
    struct resources *allocations; /* for each script; `time_s` is the job's limit */
    size_t script_count;
    size_t job_count, point_count, build_count;
    uint64_t preparing_s; /* the time limits of the preparations that it makes, added up */
    enum { BUILD_IN_JOBS, BUILD_JOB_FIRST, BUILD_ON_LOGIN } building; /* the last two make script 0 */
    struct strings after; /* the ids of the jobs that are already building or preparing */
};

/* Takes the earliest points that fit in `most_jobs`. */
struct draft draft_jobs(struct arena *arena, const struct draft_request *request);

#endif
