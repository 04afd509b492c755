/* campaign.h: a sweep on a site, as the command line asks for it, expanded into points. */
#ifndef QSWEEP_POINTS_CAMPAIGN_H
#define QSWEEP_POINTS_CAMPAIGN_H

#include "common/stats/measurement.h"
#include "common/store/plan.h"
#include "common/store/points.h"
#include "runner/config/call.h"
#include "runner/config/site.h"
#include "runner/config/sweep.h"
#include "runner/points/sources.h"
#include "runner/points/space.h"

/* Visits each metric of each done point, as a summary would read it. */
typedef int measurement_reader(const struct ledger *ledger, measurement_visitor *visit, void *context,
                               struct error *err);

/* What a command asks for. A text is NULL where it was not given. */
struct campaign_request {
    const char *sweep, *site, *partition, *toolchain, *account;
    struct strings settings; /* NAME=V1,V2 */
    const char *repeats, *within, *budget, *label, *profile;
    const char *each, *nodes;
    const char *dir; /* of the run stores */
    bool here;
    bool is_throwaway;      /* its store is removed afterwards, so it claims no place and needs no setup */
    struct strings command; /* as it was typed, for the plan to keep */
    measurement_reader *read_measurements; /* for a search or adaptive repeats */
};

struct combination {
    uint32_t resources, build, preparation; /* positions in the campaign's arrays */
    uint32_t expanded; /* its position among those that were expanded, where one may come twice */
};

struct campaign_point {
    uint32_t combination, repeat;
};

/* One run of the sweep's prepare step. */
struct preparation {
    uint32_t row;       /* of a point that has its values, and its build if it uses one */
    uint32_t resources; /* a position in the campaign's array */
};

/* The combinations as Lua gave them. */
struct expansion {
    struct strings names;
    struct combinations combinations;
};

struct campaign {
    const struct site *site;
    const struct sweep *sweep;
    const struct config_value *deciding; /* the keys that every store format hashes into a setup */
    const struct config_value *deciding_in_format_1; /* the same, with the built-in sites as they were then */
    struct strings programs;                         /* that its commands may take from the PATH */
    struct space space;
    const char *label, *profile;
    const char *given_label; /* without the profiler's name */
    bool is_narrowed;        /* by an option such as --set */
    struct sources sources;
    const char *revision;
    const char *snapshot; /* names the sources' folder in the store */

    struct expansion expansion; /* kept only where the points may be listed again */

    /* Every combination with repeat 1, then those with a repeat 2, and so on. */
    struct campaign_point *rows;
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

/* Reads the sweep, its sources and the site, and writes nothing. It has no points yet. The calls below are
 * for the campaign that was opened last. */
int campaign_open(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err);
/* For --each: every point runs on each of the nodes, or with `gpu_counts` on each of their cards. */
int campaign_spread(struct arena *arena, struct strings nodes, const struct strings *gpu_counts,
                    struct error *err);
/* Takes the combinations with these numbers, or with NULL all that `where` keeps. Their text goes to
 * `scratch`. */
int campaign_expand(struct arena *arena, struct arena *scratch, struct campaign *campaign,
                    const struct numbers *numbers, struct error *err);
/* Opens it, and lists every combination with each of its repeats. */
int campaign_load(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err);
/* The second half of that. */
int campaign_list_all(struct arena *arena, struct campaign *campaign, const struct numbers *numbers,
                      struct error *err);

static inline const struct combination *campaign_combination(const struct campaign *campaign, size_t row) {
    return &campaign->combinations[campaign->rows[row].combination];
}

static inline uint64_t campaign_repeat(const struct campaign *campaign, size_t row) {
    return campaign->rows[row].repeat;
}

static inline const struct resources *campaign_resources(const struct campaign *campaign, size_t row) {
    return &campaign->resources[campaign_combination(campaign, row)->resources];
}

#endif
