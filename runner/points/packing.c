#include "runner/points/packing.h"

#include "common/base/at_most.h"
#include "runner/points/numbering.h"

/* Repeats in one job share its node, and say nothing of how nodes differ. So each repeat has jobs of its own,
 * up to this many, and the combinations stand side by side in them. */
enum { INDEPENDENT_REPEATS = 10 };

/* A point that is longer than `job_time` is a kind of its own, so that short jobs never ask for its time. */
static uint32_t *kinds_of_resources(struct arena *arena, const struct campaign *campaign,
                                    struct packing *packing) {
    struct id_map kinds = {.arena = arena};
    uint32_t *kind_of = ARENA_NEW(arena, uint32_t, campaign->resources_count);
    for (size_t i = 0; i < campaign->resources_count; i++) {
        const struct resources *asked = &campaign->resources[i];
        struct hash hash = hash_start();
        if (campaign->site->flags.allocates) {
            const uint64_t parts[] = {asked->memory_mib, asked->all_memory, asked->exclusive, asked->at_once,
                                      asked->time_s > packing->job_time_s ? asked->time_s : 0};
            hash_resources(&hash, asked);
            hash_bytes(&hash, (const char *)parts, sizeof parts);
            hash_string(&hash, asked->bind);
            hash_string(&hash, asked->node);
        }
        kind_of[i] = id_map_add(&kinds, hash_end(hash));
    }
    packing->kind_count = kinds.count;
    return kind_of;
}

/* Each slot takes the next point when it comes free, so none is idle before the last point starts. */
static uint64_t length_s(uint64_t total_s, uint64_t longest_s, uint64_t at_once) {
    return at_once > 1 ? (total_s - longest_s) / at_once + longest_s : total_s;
}

static bool has_room(const struct packing *packing, const struct packed *packed,
                     const struct resources *asked, size_t bytes) {
    uint64_t longest_s = asked->time_s > packed->longest_s ? asked->time_s : packed->longest_s;
    bool starts_at_once = packed->pack.row_count < asked->at_once;
    return packed->script_bytes + bytes <= LARGEST_SCRIPT &&
           (starts_at_once ||
            length_s(packed->total_s + asked->time_s, longest_s, asked->at_once) <= packing->job_time_s);
}

/* The packs that take the next points of one kind. */
struct kind {
    size_t *lanes; /* the position of a pack, counted from 1 */
    uint64_t repeat, points_of_repeat;
};

static size_t *open_pack_for(struct arena *arena, const struct site *site, struct kind *kind,
                             const struct resources *asked, uint64_t repeat) {
    bool may_move = site->flags.allocates && site->flags.has_queue && !*asked->node;
    uint64_t lanes = may_move ? INDEPENDENT_REPEATS : 1, lane = repeat - 1;
    if (may_move && site->limits.min_jobs) {
        /* The nodes are paid for already, so each gets work, and each repeat of a combination another node.
         */
        lanes = site->limits.min_jobs > asked->nodes ? site->limits.min_jobs / asked->nodes : 1;
        kind->points_of_repeat = kind->repeat == repeat ? kind->points_of_repeat + 1 : 0;
        kind->repeat = repeat;
        lane += kind->points_of_repeat;
    }
    if (!kind->lanes) kind->lanes = ARENA_NEW(arena, size_t, lanes);
    return &kind->lanes[lane % lanes];
}

struct packing pack_points(struct arena *arena, const struct campaign *campaign, struct pack to_do) {
    const struct site *site = campaign->site;
    struct packing packing = {.max_time_s = site->max_time_s ? site->max_time_s : UINT64_MAX};
    packing.job_time_s = at_most(site->limits.job_time_s, packing.max_time_s);
    const uint32_t *kind_of = kinds_of_resources(arena, campaign, &packing);
    struct kind *kinds = ARENA_NEW(arena, struct kind, packing.kind_count);
    size_t name_bytes = strlen(strings_join(arena, campaign->points.value_names, "=''"));
    for (size_t i = 0; i < to_do.row_count; i++) {
        uint32_t row = to_do.rows[i], kind = kind_of[campaign_combination(campaign, row)->resources];
        const struct resources *asked = campaign_resources(campaign, row);
        size_t *open = open_pack_for(arena, site, &kinds[kind], asked, campaign_repeat(campaign, row));
        size_t bytes = name_bytes + point_fields(campaign->points.rows[row], POINT_ID).length;
        if (!packing.packs || !*open ||
            (site->flags.allocates && !has_room(&packing, &packing.packs[*open - 1], asked, bytes))) {
            *ARENA_PUSH(arena, packing.packs, packing.count) =
                (struct packed){.resources = asked, .kind = kind};
            *open = packing.count;
        }
        struct packed *packed = &packing.packs[*open - 1];
        *ARENA_PUSH(arena, packed->pack.rows, packed->pack.row_count) = row;
        packed->total_s += asked->time_s;
        packed->script_bytes += bytes;
        if (asked->time_s > packed->longest_s) packed->longest_s = asked->time_s;
    }
    return packing;
}

struct resources pack_allocation(const struct packing *packing, const struct packed *packed) {
    struct resources job = *packed->resources;
    job.tasks *= job.at_once;
    job.gpus = job.reserved_gpus ? job.reserved_gpus : job.gpus * job.at_once;
    job.memory_mib *= job.at_once;
    /* Time for setting up may push a job past `job_time` only where no point waits for another. */
    if (packed->pack.row_count <= job.at_once)
        job.time_s = at_most(packed->longest_s + SETUP_TIME_S, packing->max_time_s);
    else
        job.time_s = at_most(length_s(packed->total_s, packed->longest_s, job.at_once) + SETUP_TIME_S,
                             packing->job_time_s);
    return job;
}
