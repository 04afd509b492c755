#include "runner/submit/publish.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/render/script.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static const char *time_now(struct arena *arena) {
    struct timespec now;
    struct tm parts;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    return arena_printf(arena, "%s.%06ldZ", seconds, now.tv_nsec / 1000);
}

/* The sweep's name is there for people who read the queue. */
static const char *unique_name(struct arena *arena, const char *sweep) {
    char *name = arena_printf(arena, "%.24s-%s", sweep, random_name(arena));
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && (*letter != '-' || letter == name)) *letter = '_';
    return name;
}

struct plan plan_of_draft(struct arena *arena, const struct invocation *invocation,
                          const struct sweep_status *standing, const struct draft *draft) {
    const struct campaign *campaign = &invocation->campaign;
    const struct store_place *place = &invocation->place;
    const struct store *store = &standing->store;
    uint64_t number = store->last_number + 1;
    return (struct plan){
        .number = number,
        .path = arena_printf(arena, "%s/%" PRIu64, place->path, number),
        .name = unique_name(arena, campaign->sweep->name),
        .created = time_now(arena),
        .purpose = invocation->purpose == PURPOSE_RENDER ? "render" : "submit",
        .home_host = place->home_host,
        .home_path = place->home_path,
        .home_inode = place->home_inode,
        .submitter_host = place->home_host,
        .submitter_process = "",
        .scheduler = campaign->site->scheduler,
        .clusters = campaign->site->clusters,
        .file_lag_s = arena_printf(arena, "%" PRIu64,
                                   campaign->site->flags.has_queue ? campaign->site->limits.file_lag_s : 0),
        .format = STORE_FORMAT,
        .flags = campaign->site->flags,
        .point_source = "grid",
        .user = invocation->user,
        .cluster = "",
        .project = "",
        .commit = "",
        .sweep_file = "",
        .snapshot = "",
        .series = invocation->key,
        .scope = campaign->is_narrowed ? "narrowed" : "whole",
        .points = campaign->points.name,
        .derived = campaign->sweep->derived_names,
        .reading = campaign->sweep->reading,
        .scripts = draft->scripts,
        .script_count = draft->script_count,
    };
}

struct script_request script_request_of(const struct invocation *invocation) {
    return (struct script_request){.campaign = &invocation->campaign,
                                   .build_keys = invocation->build_keys,
                                   .prepare_keys = invocation->prepare_keys,
                                   .file_checks = invocation->watched.checks};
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
static int publish(struct arena *arena, const struct invocation *invocation, struct parcel parcel,
                   struct error *err) {
    parcel.durable = invocation->purpose == PURPOSE_SUBMIT;
    return place_publish(arena, &invocation->place, &parcel, err);
}

static int publish_store(struct arena *arena, const struct invocation *invocation, struct error *err) {
    const struct store store = {.id = random_name(arena),
                                .sweep = invocation->campaign.sweep->name,
                                .site = invocation->campaign.site->name};
    struct parcel_file file = {.name = "store", .content = store_format(arena, &store)};
    int has = place_has(arena, &invocation->place, "store", err);
    if (has != 0) return has < 0 ? -1 : 0;
    int taken = publish(arena, invocation, (struct parcel){"", true, &file, .file_count = 1}, err);
    if (taken <= 0) return taken;
    if ((has = place_has(arena, &invocation->place, "store", err)) != 0) return has < 0 ? -1 : 0;
    return error_set(err, "%s holds other files and is not a run store; choose another --dir",
                     invocation->place.home_path);
}

static int publish_once(struct arena *arena, const struct invocation *invocation, struct parcel parcel,
                        struct error *err) {
    int has = place_has(arena, &invocation->place, parcel.target, err);
    return has < 0 || (!has && publish(arena, invocation, parcel, err) < 0) ? -1 : 0;
}

static int publish_snapshot(struct arena *arena, const struct invocation *invocation, struct error *err) {
    const struct sources *sources = &invocation->campaign.sources;
    struct parcel parcel = {.target = path_join(arena, "src", invocation->campaign.snapshot),
                            .is_folder = true};
    for (const struct source_file *file = sources->files; file < sources->files + sources->count; file++)
        *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
            (struct parcel_file){.name = file->name,
                                 .executable = file->executable,
                                 .age_s = file->age_s,
                                 .load = source_load,
                                 .source = file};
    /* Jobs watch these files, to notice a point that edits one. */
    struct buffer names = {.arena = arena};
    for (size_t i = 0; i < sources->count; i++)
        buffer_append(&names, sources->files[i].name, strlen(sources->files[i].name) + 1);
    *ARENA_PUSH(arena, parcel.files, parcel.file_count) = (struct parcel_file){
        .name = ".qsweep-files", .content = buffer_text(&names), .age_s = sources->greatest_age_s};
    return sources->count ? publish_once(arena, invocation, parcel, err) : 0;
}

int publish_sources(struct arena *arena, const struct invocation *invocation, struct error *err) {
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

int publish_plan(struct arena *arena, struct invocation *invocation, struct plan *plan,
                 const struct draft *draft, struct error *err) {
    struct store_place *place = &invocation->place;
    struct parcel_file list = {.content = invocation->campaign.points_file};
    if (publish_store(arena, invocation, err) < 0 ||
        (draft->script_count && publish_snapshot(arena, invocation, err) < 0) ||
        publish_once(arena, invocation,
                     (struct parcel){path_join(arena, "points", plan->points), false, &list, .file_count = 1},
                     err) < 0)
        return -1;
    /* The store may be new, and after a dropped connection so is the shell. */
    struct store_place current = *place;
    if (place_locate(arena, &current, shell_word(arena, place->home_path), err) < 0) return -1;
    plan->home_inode = current.home_inode;
    struct text process = text_of("");
    if (invocation->purpose == PURPOSE_SUBMIT &&
        host_do(arena, place->host, "name_this_shell", (struct strings){0}, &process, err) < 0)
        return -1;
    snprintf(invocation->shell_process, sizeof invocation->shell_process, "%s",
             plan->submitter_process = process.data);

    struct parcel parcel = {.target = path_name(plan->path), .is_folder = true};
    *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
        (struct parcel_file){.name = "plan", .content = plan_format(arena, plan)};
    for (size_t i = 0; i < draft->script_count; i++) {
        struct script_source *source = ARENA_NEW(arena, struct script_source, 1);
        *source = (struct script_source){invocation, plan, draft, i};
        *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
            (struct parcel_file){.name = arena_printf(arena, "%s.sh", draft->scripts[i].name),
                                 .executable = true,
                                 .load = load_script,
                                 .source = source};
    }
    return publish(arena, invocation, parcel, err);
}
