#include "runner/submit/publish.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/render/script.h"
#include "runner/submit/new_plan.h"

#include <inttypes.h>
#include <stdio.h>

/* The keys of the steps that the draft's points use. */
static void list_steps(struct arena *arena, const struct invocation *invocation, const struct draft *draft,
                       struct plan *plan) {
    const struct campaign *campaign = &invocation->campaign;
    bool *builds = ARENA_NEW(arena, bool, campaign->build_count + 1);
    bool *preparations = ARENA_NEW(arena, bool, campaign->preparation_count + 1);
    for (const struct script *script = draft->scripts; script != draft->scripts + draft->script_count;
         script++) {
        for (const struct pack *pack = script->packs; pack != script->packs + script->pack_count; pack++) {
            for (size_t i = 0; i < pack->row_count; i++) {
                builds[campaign_combination(campaign, pack->rows[i])->build] = true;
                preparations[campaign_combination(campaign, pack->rows[i])->preparation] = true;
            }
        }
    }
    for (size_t i = 0; i < campaign->build_count; i++)
        if (builds[i]) strings_add(arena, &plan->build_keys, invocation->build_keys.items[i]);
    for (size_t i = 0; i < campaign->preparation_count; i++)
        if (preparations[i]) strings_add(arena, &plan->prepare_keys, invocation->prepare_keys.items[i]);
}

struct plan plan_of_draft(struct arena *arena, const struct invocation *invocation,
                          const struct sweep_status *standing, const struct draft *draft) {
    const struct campaign *campaign = &invocation->campaign;
    const struct site *site = campaign->site;
    struct plan plan = plan_next(arena, &invocation->place, &standing->store, campaign->sweep->name);
    plan.purpose = invocation->purpose == PURPOSE_RENDER ? "render" : "submit";
    plan.scheduler = site->scheduler;
    plan.flags = site->flags;
    plan.file_lag_s = arena_printf(arena, "%" PRIu64, site->flags.has_queue ? site->limits.file_lag_s : 0);
    plan.user = invocation->user;
    plan.clusters = site->clusters;
    plan.cluster = invocation->setup.cluster;
    plan.project = invocation->project;
    plan.command = invocation->command;
    plan.sweep_file = campaign->sweep->path;
    plan.site_files = site->files;
    plan.files_hash = invocation->files.hash;
    plan.snapshot = campaign->sources.count ? campaign->snapshot : "";
    plan.setup_names = invocation->setup.names;
    plan.setup_values = invocation->setup.values;
    plan.setup_hash = invocation->setup.hash;
    plan.series = invocation->key;
    plan.point_source = invocation->source.kind->name;
    plan.scope = campaign->is_narrowed ? "narrowed" : "whole";
    plan.points = campaign->points.name;
    plan.derived = campaign->sweep->derived_names;
    plan.reading = campaign->sweep->reading;
    plan.scripts = draft->scripts;
    plan.script_count = draft->script_count;
    list_steps(arena, invocation, draft, &plan);
    return plan;
}

struct script_request script_request_of(const struct invocation *invocation) {
    const struct setup *setup = &invocation->setup;
    struct script_request request = {
        .campaign = &invocation->campaign,
        .build_keys = invocation->build_keys,
        .prepare_keys = invocation->prepare_keys,
        .file_checks = setup->watched.checks,
        .inherited = {.names = setup->exported_names, .values = setup->exported_values}};
    /* A script that is submitted by hand inherits from another shell than this one. */
    if (invocation->purpose == PURPOSE_RENDER) request.inherited.patterns = setup->clearable;
    return request;
}

struct text plan_script_text(struct arena *arena, const struct invocation *invocation,
                             const struct plan *plan, const struct draft *draft, size_t position) {
    struct script_request request = script_request_of(invocation);
    request.plan = plan;
    request.script = &draft->scripts[position];
    request.allocation = &draft->allocations[position];
    return render_script(arena, &request);
}

/* Whatever a job depends on is on disk before the job is submitted. */
static struct parcel parcel_for(const struct invocation *invocation, const char *target, bool is_folder) {
    return (struct parcel){
        .target = target, .is_folder = is_folder, .durable = invocation->purpose == PURPOSE_SUBMIT};
}

static struct store new_store(struct arena *arena, const struct invocation *invocation) {
    return (struct store){.id = random_name(arena),
                          .sweep = invocation->campaign.sweep->name,
                          .site = invocation->campaign.site->name};
}

static int publish_store(struct arena *arena, const struct invocation *invocation, struct error *err) {
    int has = place_has(arena, &invocation->place, "store", err);
    if (has != 0) return has < 0 ? -1 : 0;
    const struct store store = new_store(arena, invocation);
    struct parcel parcel = parcel_for(invocation, "", true);
    *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
        (struct parcel_file){.name = "store", .content = store_format(arena, &store)};
    int taken = place_publish(arena, &invocation->place, &parcel, err);
    if (taken <= 0) return taken;
    if ((has = place_has(arena, &invocation->place, "store", err)) != 0) return has < 0 ? -1 : 0;
    return error_set(err, "%s holds other files and is not a run store; choose another --dir",
                     invocation->place.home_path);
}

int publish_list(struct arena *arena, const struct invocation *invocation, struct error *err) {
    struct parcel parcel =
        parcel_for(invocation, path_join(arena, "points", invocation->campaign.points.name), false);
    *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
        (struct parcel_file){.content = invocation->campaign.points_file};
    return place_provide(arena, &invocation->place, &parcel, NULL, err);
}

int restore_identity(struct arena *arena, const struct invocation *invocation, struct error *err) {
    const char *path = invocation->place.path;
    if (host_is_remote(invocation->place.host) || file_exists(path_join(arena, path, "store")) ||
        !is_folder(path_join(arena, path, "points")) || !is_folder(path_join(arena, path, "1")))
        return 0;
    const struct store store = new_store(arena, invocation);
    if (store_write_identity(arena, &invocation->place, &store, err) < 0) return -1;
    note("%s had lost its file `store`, which has been made again", path);
    return 0;
}

static int publish_snapshot(struct arena *arena, const struct invocation *invocation, struct error *err) {
    const struct sources *sources = &invocation->campaign.sources;
    if (!sources->count) return 0;
    struct parcel parcel =
        parcel_for(invocation, path_join(arena, "src", invocation->campaign.snapshot), true);
    for (const struct source_file *file = sources->files; file < sources->files + sources->count; file++)
        *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
            (struct parcel_file){.name = file->name,
                                 .executable = file->executable,
                                 .withheld = file->withheld,
                                 .age_s = file->age_s,
                                 .load = source_load,
                                 .source = file};
    struct strings restored = {0};
    if (place_provide(arena, &invocation->place, &parcel, &restored, err) < 0) return -1;
    if (restored.count)
        note("the store's copy of the sources had lost %zu file%s, such as %s, and is whole again",
             restored.count, plural(restored.count), restored.items[0]);
    return 0;
}

int publish_sources(struct arena *arena, struct invocation *invocation, struct error *err) {
    invocation->has_published_sources = true;
    return publish_store(arena, invocation, err) < 0 ? -1 : publish_snapshot(arena, invocation, err);
}

struct script_source {
    const struct invocation *invocation;
    const struct plan *plan;
    const struct draft *draft;
    size_t position;
};

static int load_script(struct arena *arena, const void *source, struct text *content, struct error *err) {
    const struct script_source *script = source;
    (void)err;
    *content = plan_script_text(arena, script->invocation, script->plan, script->draft, script->position);
    return 0;
}

static int name_submitter(struct arena *arena, struct invocation *invocation, struct plan *plan,
                          struct error *err) {
    /* The store may be new, and after a dropped connection so is the shell. */
    struct store_place current = invocation->place;
    if (place_locate(arena, &current, shell_word(arena, current.home_path), err) < 0) return -1;
    plan->home_inode = current.home_inode;
    struct text process = text_of("");
    if (invocation->purpose == PURPOSE_SUBMIT &&
        host_do(arena, current.host, "name_this_shell", (struct strings){0}, &process, err) < 0)
        return -1;
    plan->submitter_process = process.data;
    snprintf(invocation->shell_process, sizeof invocation->shell_process, "%s", process.data);
    return 0;
}

int publish_plan(struct arena *arena, struct invocation *invocation, struct plan *plan,
                 const struct draft *draft, struct error *err) {
    if (publish_sources(arena, invocation, err) < 0 || publish_list(arena, invocation, err) < 0 ||
        name_submitter(arena, invocation, plan, err) < 0)
        return -1;
    if (invocation->old_store && store_upgrade(arena, &invocation->place, invocation->old_store, err) < 0)
        return -1;
    invocation->old_store = NULL;
    if (!invocation->commit) invocation->commit = commit_of(invocation->arena, &invocation->campaign);
    plan->commit = invocation->commit;

    struct parcel parcel = parcel_for(invocation, path_name(plan->path), true);
    *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
        (struct parcel_file){.name = "plan", .content = plan_format(arena, plan)};
    for (size_t i = 0; i < invocation->files.count; i++)
        *ARENA_PUSH(arena, parcel.files, parcel.file_count) = invocation->files.items[i];
    for (size_t i = 0; i < draft->script_count; i++) {
        struct script_source *source = ARENA_NEW(arena, struct script_source, 1);
        *source = (struct script_source){invocation, plan, draft, i};
        *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
            (struct parcel_file){.name = arena_printf(arena, "%s.sh", draft->scripts[i].name),
                                 .executable = true,
                                 .withheld = invocation->files.withheld,
                                 .load = load_script,
                                 .source = source};
    }
    int taken = place_publish(arena, &invocation->place, &parcel, err);
    if (taken != 0 || !draft->script_count) return taken;
    /* `clean` may have taken the snapshot before it could see this plan. */
    return publish_snapshot(arena, invocation, err);
}
