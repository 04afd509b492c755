/* draft.h: packs points into jobs and jobs into arrays, with a build job first where one is needed. */
#ifndef QSWEEP_POINTS_DRAFT_H
#define QSWEEP_POINTS_DRAFT_H

#include "runner/points/campaign.h"

struct build_status {
    enum { BUILD_MISSING, BUILD_READY, BUILD_UNDER_WAY, BUILD_FAILED } state;
    const char *detail; /* the id of the job that is at it, or why it failed */
};

struct draft_request {
    const struct campaign *campaign;
    struct pack to_do; /* in rising order */
    struct strings build_keys;
    const struct build_status *builds;
    size_t most_jobs, max_array;
};

struct draft {
    struct script *scripts;
    struct resources *allocations; /* for each script; `time_s` is the job's limit */
    size_t script_count;
    size_t job_count, point_count, build_count;
    enum { BUILD_IN_JOBS, BUILD_JOB_FIRST, BUILD_ON_LOGIN } building; /* the last two make script 0 */
    struct strings after; /* the ids of build jobs that are already under way */
};

/* Takes the earliest points that fit in `most_jobs`. */
struct draft draft_jobs(struct arena *arena, const struct draft_request *request);

#endif
