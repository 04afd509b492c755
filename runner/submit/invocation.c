#include "runner/submit/invocation.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/store/store.h"
#include "runner/host/mirror.h"
#include "runner/status/store_queue.h"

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

static int locate(struct arena *arena, struct invocation *invocation, const char *root, struct error *err) {
    const struct site *site = invocation->campaign.site;
    const char *inside = path_join(arena, invocation->campaign.sweep->name, site->name);
    invocation->host = (struct host){.ssh_host = site->ssh.host, .ssh_jump = site->ssh.jump};
    invocation->place =
        (struct store_place){.host = &invocation->host, .path = path_join(arena, root, inside)};
    struct buffer home = {.arena = arena};
    if (host_is_remote(&invocation->host)) {
        const char *folder = site->ssh.dir;
        folder = strchr("/~$", folder[0]) ? folder : path_join(arena, "~", folder);
        invocation->offline = invocation->purpose != PURPOSE_SUBMIT;
        if (invocation->offline)
            return locate_offline(arena, invocation, path_join(arena, folder, inside), err);
        shell_expand(&home, folder, EXPAND_PATH_STRICTLY);
        buffer_add(&home, "/");
        shell_quote(&home, text_of(inside));
    } else {
        struct mirror_origin origin;
        int is_mirror = mirror_origin(arena, invocation->place.path, &origin, err);
        if (is_mirror < 0) return -1;
        if (is_mirror)
            return error_mistake(
                err, "%s is a copy of a store on %s, but this site is not remote; choose another --dir",
                invocation->place.path, origin.ssh_host);
    }
    return place_locate(arena, &invocation->place, home.data, err);
}

static void note_doubts(const struct invocation *invocation) {
    const struct campaign *campaign = &invocation->campaign;
    uint64_t cores = campaign->site->cores, most = 0;
    for (size_t i = 0; i < campaign->resources_count; i++) {
        uint64_t used = campaign->resources[i].tasks * campaign->resources[i].cpus_per_task;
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

int invocation_open(struct arena *arena, const struct campaign_request *request, enum purpose purpose,
                    struct invocation *invocation, struct error *err) {
    *invocation = (struct invocation){.purpose = purpose, .most_at_once = SIZE_MAX};
    const char *root = request->dir;
    if (root && (!*root || (file_exists(root) && !is_folder(root))))
        return error_mistake(err, "--dir: \"%s\" is not a folder", root);
    const struct campaign *campaign = &invocation->campaign;
    if (campaign_load(arena, request, &invocation->campaign, err) < 0 ||
        locate(arena, invocation, root ? root : "runs", err) < 0 ||
        (!invocation->offline &&
         setup_watched_files(arena, campaign, &invocation->place, &invocation->watched, err) < 0))
        return -1;
    invocation->key = setup_series_key(arena, campaign, invocation->place.home_host, invocation->watched);
    invocation->build_keys = setup_build_keys(arena, campaign, &invocation->key, invocation->place.home_path);
    struct asker asker = {.place = &invocation->place};
    if (purpose != PURPOSE_COUNT && !invocation->offline && asker_find_user(arena, &asker, err) < 0)
        return -1;
    invocation->user = asker.user;
    invocation->max_array = campaign->site->limits.max_array;
    note_doubts(invocation);
    return 0;
}

void invocation_close(struct invocation *invocation) {
    host_close(&invocation->host);
}
