#include "runner/points/draft.h"

#include "common/base/hash.h"
#include "common/base/id_map.h"

enum {
    SETUP_TIME_S = 60,        /* for modules and the node's facts */
    LARGEST_SCRIPT = 1 << 21, /* Slurm takes 4 MiB by default */
};

struct packed {
    struct pack pack;
    const struct resources *resources;
    uint64_t time_s;
    size_t script_bytes;
    uint32_t kind; /* packs of one kind can share an array */
};

struct packer {
    struct arena *arena;
    const struct campaign *campaign;
    uint64_t job_time_s, max_time_s;
    struct packed *packs;
    size_t pack_count, kind_count;
};

static uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

/* A point that is longer than `job_time` is a kind of its own, so that short jobs never ask for its time. */
static uint32_t *kinds_of_resources(struct packer *packer) {
    const struct campaign *campaign = packer->campaign;
    struct id_map kinds = {.arena = packer->arena};
    uint32_t *kind_of = ARENA_NEW(packer->arena, uint32_t, campaign->resources_count);
    for (size_t i = 0; i < campaign->resources_count; i++) {
        const struct resources *asked = &campaign->resources[i];
        const uint64_t parts[] = {asked->nodes,
                                  asked->tasks,
                                  asked->cpus_per_task,
                                  asked->gpus,
                                  asked->memory_mib,
                                  asked->exclusive,
                                  asked->time_s > packer->job_time_s ? asked->time_s : 0};
        struct hash hash = hash_start();
        if (campaign->site->flags.allocates) hash_bytes(&hash, (const char *)parts, sizeof parts);
        kind_of[i] = id_map_add(&kinds, hash_end(hash));
    }
    packer->kind_count = kinds.count;
    return kind_of;
}

static void pack_points(struct packer *packer, struct pack to_do) {
    const struct campaign *campaign = packer->campaign;
    const uint32_t *kind_of = kinds_of_resources(packer);
    size_t *open_pack = ARENA_NEW(packer->arena, size_t, packer->kind_count); /* counted from 1 */
    size_t name_bytes = strlen(strings_join(packer->arena, campaign->points.value_names, "=''"));
    for (size_t i = 0; i < to_do.row_count; i++) {
        uint32_t row = to_do.rows[i], kind = kind_of[campaign_combination(campaign, row)->resources];
        const struct resources *asked = campaign_resources(campaign, row);
        size_t bytes = name_bytes + point_fields(campaign->points.rows[row], POINT_ID).length;
        struct packed *packed = open_pack[kind] ? &packer->packs[open_pack[kind] - 1] : NULL;
        if (!packed ||
            (campaign->site->flags.allocates && (packed->time_s + asked->time_s > packer->job_time_s ||
                                                 packed->script_bytes + bytes > LARGEST_SCRIPT))) {
            packed = ARENA_PUSH(packer->arena, packer->packs, packer->pack_count);
            *packed = (struct packed){.resources = asked, .kind = kind};
            open_pack[kind] = packer->pack_count;
        }
        *ARENA_PUSH(packer->arena, packed->pack.rows, packed->pack.row_count) = row;
        packed->time_s += asked->time_s;
        packed->script_bytes += bytes;
    }
}

/* Time for setting up may push a job past `job_time` only where it has a single point. */
static uint64_t job_limit_s(const struct packer *packer, const struct packed *packed) {
    return at_most(packed->time_s + SETUP_TIME_S,
                   packed->pack.row_count > 1 ? packer->job_time_s : packer->max_time_s);
}

static size_t add_script(struct arena *arena, struct draft *draft, const char *name,
                         struct resources allocation) {
    size_t position = draft->script_count, allocation_count = position;
    *ARENA_PUSH(arena, draft->allocations, allocation_count) = allocation;
    *ARENA_PUSH(arena, draft->scripts, draft->script_count) = (struct script){.name = name, .reply = ""};
    return position;
}

/* The array that takes the next pack of one kind. */
struct open_array {
    size_t position, pack_count, bytes;
};

static void add_arrays(const struct packer *packer, size_t pack_count, size_t max_array,
                       struct draft *draft) {
    struct open_array *open = ARENA_NEW(packer->arena, struct open_array, packer->kind_count);
    size_t number = 0;
    for (const struct packed *packed = packer->packs; packed < packer->packs + pack_count; packed++) {
        struct open_array *array = &open[packed->kind];
        if (!number || array->pack_count % max_array == 0 ||
            array->bytes + packed->script_bytes > LARGEST_SCRIPT) {
            const char *name = arena_printf(packer->arena, "job-%zu", ++number);
            *array =
                (struct open_array){.position = add_script(packer->arena, draft, name, *packed->resources)};
        }
        struct script *script = &draft->scripts[array->position];
        uint64_t *time_s = &draft->allocations[array->position].time_s, limit_s = job_limit_s(packer, packed);
        *ARENA_PUSH(packer->arena, script->packs, script->pack_count) = packed->pack;
        if (limit_s > *time_s) *time_s = limit_s;
        array->pack_count++, array->bytes += packed->script_bytes;
        draft->job_count++;
        draft->point_count += packed->pack.row_count;
    }
}

/* The keys of the builds that the packs need and that nobody is making. */
static struct strings missing_builds(const struct packer *packer, const struct draft_request *request,
                                     size_t pack_count, struct strings *after) {
    struct strings missing = {0};
    bool *seen = ARENA_NEW(packer->arena, bool, request->build_keys.count);
    for (size_t i = 0; i < pack_count && request->build_keys.count; i++) {
        for (size_t j = 0; j < packer->packs[i].pack.row_count; j++) {
            uint32_t build = campaign_combination(packer->campaign, packer->packs[i].pack.rows[j])->build;
            const struct build_status *status = &request->builds[build];
            if (seen[build] || status->state == BUILD_READY) continue;
            seen[build] = true;
            if (status->state != BUILD_UNDER_WAY)
                strings_add(packer->arena, &missing, request->build_keys.items[build]);
            else
                strings_add_once(packer->arena, after, status->detail);
        }
    }
    return missing;
}

/* One node's share of the points' job, which the site is known to accept. */
static struct resources build_allocation(const struct resources *asked, uint64_t time_s) {
    uint64_t cores = asked->tasks / asked->nodes * asked->reserved_cpus;
    return (struct resources){.nodes = 1,
                              .tasks = 1,
                              .cpus_per_task = cores,
                              .reserved_cpus = cores,
                              .gpus = asked->gpus,
                              .time_s = time_s};
}

struct draft draft_jobs(struct arena *arena, const struct draft_request *request) {
    const struct campaign *campaign = request->campaign;
    struct packer packer = {arena, campaign, .max_time_s = campaign->site->max_time_s};
    if (!packer.max_time_s) packer.max_time_s = UINT64_MAX;
    packer.job_time_s = at_most(campaign->site->limits.job_time_s, packer.max_time_s);
    pack_points(&packer, request->to_do);

    struct draft draft = {.building = BUILD_IN_JOBS};
    size_t pack_count = at_most(packer.pack_count, request->most_jobs);
    if (!pack_count) return draft;
    struct strings missing = missing_builds(&packer, request, pack_count, &draft.after);
    uint64_t build_s = missing.count * campaign->sweep->build_time_s;
    const struct packed *first = packer.packs;
    if (missing.count && campaign->site->flags.allocates) {
        if (same(campaign->site->build_on, "login"))
            draft.building = BUILD_ON_LOGIN;
        else if (packer.pack_count > 1 || first->resources->nodes > 1 ||
                 job_limit_s(&packer, first) + build_s > packer.max_time_s)
            draft.building = BUILD_JOB_FIRST;
    }
    if (draft.building != BUILD_IN_JOBS) {
        add_script(arena, &draft, "build",
                   build_allocation(first->resources, at_most(build_s, packer.max_time_s)));
        draft.scripts[0].builds = missing;
        draft.job_count = draft.building == BUILD_JOB_FIRST;
    }
    draft.build_count = missing.count;
    add_arrays(&packer, at_most(pack_count, request->most_jobs - draft.job_count), request->max_array,
               &draft);
    if (draft.building == BUILD_IN_JOBS) draft.allocations[0].time_s += build_s;
    return draft;
}
