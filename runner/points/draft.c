#include "runner/points/draft.h"

#include "common/base/at_most.h"
#include "runner/points/packing.h"

struct drafter {
    struct arena *arena;
    const struct draft_request *request;
    struct packing packing;
    struct draft draft;
};

static size_t add_script(struct drafter *drafter, const char *name, struct resources allocation) {
    struct draft *draft = &drafter->draft;
    size_t position = draft->script_count, allocation_count = position;
    *ARENA_PUSH(drafter->arena, draft->allocations, allocation_count) = allocation;
    *ARENA_PUSH(drafter->arena, draft->scripts, draft->script_count) =
        (struct script){.name = name, .reply = ""};
    return position;
}

/* The array that takes the next pack of one kind. */
struct open_array {
    size_t position, pack_count, bytes;
};

static void add_arrays(struct drafter *drafter, size_t pack_count) {
    struct draft *draft = &drafter->draft;
    struct open_array *open = ARENA_NEW(drafter->arena, struct open_array, drafter->packing.kind_count);
    size_t number = 0;
    for (size_t i = 0; i < pack_count; i++) {
        const struct packed *packed = &drafter->packing.packs[i];
        const struct resources allocation = pack_allocation(&drafter->packing, packed);
        struct open_array *array = &open[packed->kind];
        if (!draft->scripts || array->pack_count % drafter->request->max_array == 0 ||
            array->bytes + packed->script_bytes > LARGEST_SCRIPT)
            *array = (struct open_array){
                .position =
                    add_script(drafter, arena_printf(drafter->arena, "job-%zu", ++number), allocation)};
        struct script *script = &draft->scripts[array->position];
        *ARENA_PUSH(drafter->arena, script->packs, script->pack_count) = packed->pack;
        if (allocation.time_s > draft->allocations[array->position].time_s)
            draft->allocations[array->position].time_s = allocation.time_s;
        array->pack_count++;
        array->bytes += packed->script_bytes;
        draft->job_count++;
        draft->point_count += packed->pack.row_count;
    }
}

/* The positions of the builds, or the preparations, that the packs need and that nobody is making. */
static struct pack missing_steps(struct drafter *drafter, const struct steps *steps, size_t pack_count) {
    const struct draft_request *request = drafter->request;
    struct pack missing = {0};
    bool *seen = ARENA_NEW(drafter->arena, bool, steps->keys.count);
    for (size_t i = 0; i < pack_count && steps->keys.count; i++) {
        const struct pack *pack = &drafter->packing.packs[i].pack;
        for (size_t j = 0; j < pack->row_count; j++) {
            const struct combination *combination = campaign_combination(request->campaign, pack->rows[j]);
            uint32_t step = steps == &request->builds ? combination->build : combination->preparation;
            const struct step_status *status = &steps->statuses[step];
            if (seen[step] || status->state == STEP_READY) continue;
            seen[step] = true;
            if (status->state == STEP_UNDER_WAY)
                strings_add_once(drafter->arena, &drafter->draft.after, status->detail);
            else
                *ARENA_PUSH(drafter->arena, missing.rows, missing.row_count) = step;
        }
    }
    return missing;
}

/* One node's share of the points' job, which the site is known to accept. */
static struct resources build_allocation(const struct resources *job, uint64_t time_s) {
    uint64_t cores = job->tasks / job->nodes / job->at_once * job->reserved_cpus;
    return (struct resources){.nodes = 1,
                              .tasks = job->at_once,
                              .cpus_per_task = cores,
                              .reserved_cpus = cores,
                              .gpus = job->gpus,
                              .memory_mib = job->memory_mib,
                              .time_s = time_s,
                              .bind = "none",
                              .at_once = job->at_once,
                              .node = "",
                              .card = ""};
}

static void add_build_script(struct drafter *drafter, struct pack missing, uint64_t build_s) {
    const struct resources job = pack_allocation(&drafter->packing, drafter->packing.packs);
    add_script(drafter, "build", build_allocation(&job, at_most(build_s, drafter->packing.max_time_s)));
    for (size_t i = 0; i < missing.row_count; i++)
        strings_add(drafter->arena, &drafter->draft.scripts[0].builds,
                    drafter->request->builds.keys.items[missing.rows[i]]);
    drafter->draft.job_count = drafter->draft.building == BUILD_JOB_FIRST;
}

/* Steps with the same resources share a job, as points do. Those for which the queue has no room stay
 * missing. */
static void add_prepare_scripts(struct drafter *drafter, struct pack missing) {
    const struct campaign *campaign = drafter->request->campaign;
    struct draft *draft = &drafter->draft;
    size_t *open = ARENA_NEW(drafter->arena, size_t, campaign->resources_count); /* counted from 1 */
    size_t number = 0;
    for (size_t i = 0; i < missing.row_count; i++) {
        uint32_t kind = campaign->preparations[missing.rows[i]].resources;
        struct resources asked = campaign->resources[kind];
        uint64_t step_s = asked.time_s;
        if (!open[kind] || draft->allocations[open[kind] - 1].time_s + step_s > drafter->packing.job_time_s) {
            if (draft->job_count == drafter->request->most_jobs) return;
            asked.time_s = SETUP_TIME_S;
            asked.at_once = 1;
            open[kind] =
                1 + add_script(drafter, arena_printf(drafter->arena, "prepare-%zu", ++number), asked);
            draft->job_count++;
        }
        uint64_t *time_s = &draft->allocations[open[kind] - 1].time_s;
        *time_s = at_most(*time_s + step_s, drafter->packing.max_time_s);
        strings_add(drafter->arena, &draft->scripts[open[kind] - 1].prepares,
                    drafter->request->preparations.keys.items[missing.rows[i]]);
    }
}

struct draft draft_jobs(struct arena *arena, const struct draft_request *request) {
    const struct campaign *campaign = request->campaign;
    struct drafter drafter = {
        .arena = arena, .request = request, .packing = pack_points(arena, campaign, request->to_do)};
    struct draft *draft = &drafter.draft;
    size_t pack_count = at_most(drafter.packing.count, request->most_jobs);
    if (!pack_count) return *draft;

    struct pack builds = missing_steps(&drafter, &request->builds, pack_count);
    struct pack preparations = missing_steps(&drafter, &request->preparations, pack_count);
    draft->build_count = builds.row_count;
    for (size_t i = 0; i < preparations.row_count; i++)
        draft->preparing_s +=
            campaign->resources[campaign->preparations[preparations.rows[i]].resources].time_s;
    uint64_t build_s = builds.row_count * campaign->sweep->build_time_s;
    if (builds.row_count && campaign->site->flags.allocates) {
        const struct resources first = pack_allocation(&drafter.packing, drafter.packing.packs);
        if (same(campaign->site->build_on, "login"))
            draft->building = BUILD_ON_LOGIN;
        else if (drafter.packing.count > 1 || preparations.row_count || first.nodes > 1 ||
                 first.time_s + build_s > drafter.packing.max_time_s)
            draft->building = BUILD_JOB_FIRST;
    }
    if (draft->building != BUILD_IN_JOBS) add_build_script(&drafter, builds, build_s);
    if (campaign->site->flags.allocates) add_prepare_scripts(&drafter, preparations);
    add_arrays(&drafter, at_most(pack_count, request->most_jobs - draft->job_count));
    if (draft->building == BUILD_IN_JOBS) draft->allocations[0].time_s += build_s;
    return *draft;
}
