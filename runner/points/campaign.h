/* campaign.h: a sweep on a site, as the command line asks for it, expanded into points. */
#ifndef QSWEEP_POINTS_CAMPAIGN_H
#define QSWEEP_POINTS_CAMPAIGN_H

#include "common/store/plan.h"
#include "common/store/points.h"
#include "runner/config/call.h"
#include "runner/config/site.h"
#include "runner/config/sweep.h"
#include "runner/points/sources.h"

/* What a command asks for. A text is NULL where it was not given. */
struct campaign_request {
    const char *sweep, *site, *partition, *toolchain, *account;
    struct strings settings; /* NAME=V1,V2 */
    const char *repeats, *label, *profile;
    const char *dir; /* of the run stores */
    bool here;
};

struct combination {
    uint32_t resources, build, preparation; /* positions in the campaign's arrays */
};

/* One run of the sweep's prepare step. */
struct preparation {
    uint32_t row;       /* of a point that has its values, and its build if it uses one */
    uint32_t resources; /* a position in the campaign's array */
};

struct campaign {
    const struct site *site;
    const struct sweep *sweep;
    const struct config_value *deciding; /* the site's keys that decide results */
    const char *label, *profile;
    const char *given_label; /* without the profiler's name */
    bool is_narrowed;        /* by --set or --repeats */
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
    struct preparation *preparations;     /* none if the sweep has no `prepare` */
    size_t preparation_count;
    bool uses_gpus;
};

/* Reads the sweep, its sources and the site, and writes nothing. */
int campaign_load(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err);

static inline const struct combination *campaign_combination(const struct campaign *campaign, size_t row) {
    return &campaign->combinations[row % campaign->combination_count];
}
static inline uint64_t campaign_repeat(const struct campaign *campaign, size_t row) {
    return row / campaign->combination_count + 1;
}

static inline const struct resources *campaign_resources(const struct campaign *campaign, size_t row) {
    return &campaign->resources[campaign_combination(campaign, row)->resources];
}

#endif
