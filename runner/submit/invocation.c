#include "runner/submit/invocation.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/store/store.h"
#include "runner/host/claim.h"
#include "runner/host/mirror.h"
#include "runner/points/each_node.h"
#include "runner/points/step_keys.h"
#include "runner/status/store_queue.h"
#include "runner/submit/publish.h"

#include <inttypes.h>

/* Without a connection, the store's copy tells what it can about the other machine. */
static int locate_offline(struct arena *arena, struct invocation *invocation, const char *home,
                          struct error *err) {
    struct store_place *place = &invocation->place;
    place->home_host = place->home_inode = "";
    place->home_path = home;
    struct store store = {0};
    if (store_at(arena, place->path) && store_open(arena, place->path, &store, err) < 0) return -1;
    if (store.plan_count) {
        place->home_host = store.plans[store.plan_count - 1].home_host;
        place->home_path = store.plans[store.plan_count - 1].home_path;
    }
    return 0;
}

static int locate_remote(struct arena *arena, struct invocation *invocation,
                         const struct campaign_request *request, const char *inside, struct error *err) {
    const struct campaign *campaign = &invocation->campaign;
    const char *folder = campaign->site->ssh.dir;
    folder = strchr("/~$", folder[0]) ? folder : path_join(arena, "~", folder);
    invocation->offline = invocation->purpose != PURPOSE_SUBMIT;
    if (invocation->offline) return locate_offline(arena, invocation, path_join(arena, folder, inside), err);
    if (request->is_throwaway) {
        struct buffer home = {.arena = arena};
        shell_expand(&home, path_join(arena, folder, inside), EXPAND_PATH_STRICTLY);
        return place_locate(arena, &invocation->place, home.data, err);
    }
    const struct claimant claimant = {.dir = folder,
                                      .sweep = campaign->sweep->name,
                                      .site = campaign->site->name,
                                      .project = invocation->project,
                                      .revision = campaign->revision};
    if (claim_remote_store(arena, &invocation->place, &claimant, err) < 0) return -1;
    return mirror_update(&invocation->place, NULL, err);
}

static int locate(struct arena *arena, struct invocation *invocation, const struct campaign_request *request,
                  struct error *err) {
    const struct site *site = invocation->campaign.site;
    const char *inside = path_join(arena, invocation->campaign.sweep->name, site->name);
    invocation->host = (struct host){.ssh_host = site->ssh.host, .ssh_jump = site->ssh.jump};
    invocation->place = (struct store_place){
        .host = &invocation->host, .path = path_join(arena, request->dir ? request->dir : "runs", inside)};
    if (host_is_remote(&invocation->host)) return locate_remote(arena, invocation, request, inside, err);
    struct mirror_origin origin;
    int is_mirror = mirror_origin(arena, invocation->place.path, &origin, err);
    if (is_mirror < 0) return -1;
    if (is_mirror)
        return error_mistake(
            err, "%s is a copy of a store on %s, but this site is not remote; choose another --dir",
            invocation->place.path, origin.ssh_host);
    return place_locate(arena, &invocation->place, NULL, err);
}

static void note_doubts(const struct invocation *invocation) {
    const struct campaign *campaign = &invocation->campaign;
    uint64_t cores = campaign->site->cores, most = 0;
    for (size_t i = 0; i < campaign->resources_count; i++) {
        uint64_t used = campaign->resources[i].tasks * campaign->resources[i].cpus_per_task *
                        campaign->resources[i].at_once;
        if (used > most) most = used;
    }
    if (campaign->site->may_oversubscribe && cores && most > cores)
        note("a point asks for %" PRIu64 " cores and this machine has %" PRIu64
             ", so its ranks will share them",
             most, cores);
    if (invocation->offline && (campaign->site->scripts.count || campaign->sweep->external.count))
        note("the site is not contacted, so its scripts and external files cannot be seen, and no point "
             "counts as done");
    if (*campaign->profile && !strstr(campaign->sweep->run, "launch"))
        note("--profile covers only what launch starts, and this sweep's run does not mention launch");
}

void invocation_rename(struct invocation *invocation) {
    const struct campaign *campaign = &invocation->campaign;
    const char *store = invocation->place.home_path;
    invocation->key = (struct series_key){.partition = campaign->site->partition,
                                          .toolchain = campaign->site->toolchain,
                                          .label = campaign->label,
                                          .profile = campaign->profile,
                                          .revision = campaign->revision,
                                          .setup = invocation->key.setup};
    invocation->build_keys = build_keys_of(invocation->arena, campaign, &invocation->key, store);
    invocation->prepare_keys =
        prepare_keys_of(invocation->arena, campaign, &invocation->key, store, invocation->build_keys);
}

static int settle_setup(struct arena *arena, struct invocation *invocation, struct error *err) {
    struct store *store = ARENA_NEW(arena, struct store, 1);
    const char *path = invocation->place.path;
    if (invocation->purpose == PURPOSE_SUBMIT && restore_identity(arena, invocation, err) < 0) return -1;
    if (store_at(arena, path) && store_open(arena, path, store, err) < 0) return -1;
    if (store->lost.count && invocation->purpose == PURPOSE_SUBMIT &&
        (publish_list(arena, invocation, err) < 0 || mirror_update(&invocation->place, NULL, err) < 0 ||
         store_open(arena, path, store, err) < 0))
        return -1;
    store_note_losses(store);
    invocation->old_store = store;
    if (setup_find(arena, &invocation->campaign, &invocation->place, store, invocation->offline,
                   &invocation->setup, err) < 0)
        return -1;
    invocation->key.setup = setup_name(&invocation->setup, store);
    invocation_rename(invocation);
    if (!invocation->offline) setup_note_changes(arena, &invocation->setup, store, &invocation->key);
    return 0;
}

int invocation_open(struct arena *arena, const struct campaign_request *request, enum purpose purpose,
                    struct invocation *invocation, struct error *err) {
    *invocation = (struct invocation){.arena = arena,
                                      .purpose = purpose,
                                      .command = request->command,
                                      .setup.cluster = "",
                                      .key.setup = "none",
                                      .most_jobs_at_once = SIZE_MAX,
                                      .tidied.arena = arena};
    if (request->dir && (!*request->dir || (file_exists(request->dir) && !is_folder(request->dir))))
        return error_mistake(err, "--dir: \"%s\" is not a folder", request->dir);
    struct campaign *campaign = &invocation->campaign;
    host_start_early();
    if (campaign_open(arena, request, campaign, err) < 0) return -1;
    invocation->project = project_of(arena, campaign);
    invocation->files = saved_files_of(arena, campaign);
    invocation->max_array = campaign->site->flags.arrays ? campaign->site->limits.max_array : 1;
    /* A mistake in the sweep is found before any machine is asked, unless the points need its answer. */
    if (!request->each &&
        point_source_open(arena, campaign, request->read_measurements, &invocation->source, err) < 0)
        return -1;
    if (locate(arena, invocation, request, err) < 0) return -1;
    if (request->each &&
        (spread_over_nodes(arena, request, campaign, &invocation->host, err) < 0 ||
         point_source_open(arena, campaign, request->read_measurements, &invocation->source, err) < 0))
        return -1;
    struct asker asker = {.place = &invocation->place};
    if (purpose != PURPOSE_COUNT && !invocation->offline && asker_find_user(arena, &asker, err) < 0)
        return -1;
    invocation->user = asker.user;
    if (request->is_throwaway)
        invocation_rename(invocation);
    else if (settle_setup(arena, invocation, err) < 0)
        return -1;
    note_doubts(invocation);
    return 0;
}

void invocation_close(struct invocation *invocation) {
    host_close(&invocation->host);
    arena_free(&invocation->known_plans.arena);
    arena_free(&invocation->digests.arena);
}
