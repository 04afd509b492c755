/* campaign.h: a sweep on a site, as the command line asks for it, expanded into points. */
#ifndef QSWEEP_CAMPAIGN_H
#define QSWEEP_CAMPAIGN_H

#include "common/store/plan.h"
#include "common/store/points.h"
#include "runner/lua/call.h"
#include "runner/plan/sources.h"
#include "runner/scheduler/scheduler.h"

struct resources {
    uint64_t nodes, tasks, cpus_per_task, gpus, memory_mib, time_s;
    uint64_t reserved_cpus; /* per task, from the scheduler; more than are used where GPUs come with cores */
    bool exclusive;
    bool whole_nodes; /* exclusive for the GPUs' sake, which is no part of a point's identity */
};

struct combination {
    uint32_t resources, build; /* positions in the campaign's arrays */
};

struct campaign {
    const struct datum *site, *sweep; /* as lua/site/keys.lua and lua/sweep/keys.lua have them */
    const struct scheduler *scheduler;
    const char *label, *profile;
    const char *given_label; /* without the profiler's name */
    bool is_narrowed;        /* by --set or --repeats */
    struct reading reading;
    struct sources sources;
    const char *revision, *snapshot; /* `snapshot` names the sources' folder in the store */

    /* Every combination with repeat 1, then with repeat 2, and so on. */
    struct point_list points;
    struct text points_file;
    struct combination *combinations;
    size_t combination_count;
    struct resources *resources;
    size_t resources_count;
    uint32_t *builds; /* for each, a row whose first `build_name_count` values are the build's */
    size_t build_count, build_name_count; /* no builds if the sweep has no `build` */
    bool uses_gpus;
};

/* Reads the sweep, its sources and the site, and writes nothing. */
int campaign_load(struct arena *arena, const struct args *args, struct campaign *campaign, struct error *err);

static inline const struct combination *campaign_combination(const struct campaign *campaign, size_t row) {
    return &campaign->combinations[row % campaign->combination_count];
}
static inline const struct resources *campaign_resources(const struct campaign *campaign, size_t row) {
    return &campaign->resources[campaign_combination(campaign, row)->resources];
}

#endif
