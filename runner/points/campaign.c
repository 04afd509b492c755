#include "runner/points/campaign.h"

#include "common/base/hash.h"
#include "runner/points/numbering.h"

static void take_resources(struct arena *arena, const struct config_value *classes,
                           struct campaign *campaign) {
    campaign->resources = ARENA_NEW(arena, struct resources, classes->count);
    campaign->resources_count = classes->count;
    for (size_t i = 0; i < classes->count; i++) {
        config_decode(arena, &classes->items[i], resources_fields, &campaign->resources[i]);
        campaign->uses_gpus |= campaign->resources[i].gpus > 0;
    }
}

/* Execute bits are lost on some ways between machines, so the revision leaves them out. */
static void name_code(struct arena *arena, struct campaign *campaign) {
    struct hash revision = hash_start();
    hash_number(&revision, campaign->sources.count);
    for (size_t i = 0; i < campaign->sources.count; i++) {
        hash_string(&revision, campaign->sources.files[i].name);
        hash_number(&revision, campaign->sources.files[i].content_hash);
    }
    struct hash snapshot = revision;
    for (size_t i = 0; i < campaign->sources.count; i++)
        hash_number(&snapshot, campaign->sources.files[i].executable);
    hash_string(&revision, campaign->sweep->build);
    hash_string(&revision, campaign->sweep->run);
    campaign->revision = hash_short(arena, revision);
    campaign->snapshot = hash_short(arena, snapshot);
}

static void name_label(struct arena *arena, const struct campaign_request *request,
                       struct campaign *campaign) {
    const char *label = request->label, *profile = request->profile;
    campaign->is_narrowed = request->settings.count || request->repeats;
    campaign->given_label = label ? label : "";
    campaign->profile = profile ? profile : "";
    campaign->label = label && *label && profile ? arena_printf(arena, "%s+%s", label, profile)
                      : label && *label          ? label
                                                 : campaign->profile;
}

int campaign_load(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err) {
    struct arena scratch = {0};
    struct combinations combinations = {.lines = {.arena = &scratch}};
    const struct lua_argument arguments[] = {
        {.name = "sweep", .text = request->sweep},
        {.name = "site", .text = request->site},
        {.name = "partition", .text = request->partition},
        {.name = "toolchain", .text = request->toolchain},
        {.name = "account", .text = request->account},
        {.name = "set", .list = &request->settings},
        {.name = "repeats", .text = request->repeats},
        {.name = "label", .text = request->label},
        {.name = "profile", .text = request->profile},
        {.name = "here", .text = request->here ? "" : NULL},
        {0},
    };
    const struct config_value *loaded = call_lua(arena, "sweep.campaign.load", arguments, &combinations, err);
    int rc = loaded ? 0 : -1;
    if (loaded) {
        struct site *site = ARENA_NEW(arena, struct site, 1);
        struct sweep *sweep = ARENA_NEW(arena, struct sweep, 1);
        config_decode(arena, config_at(loaded, "site"), site_fields, site);
        *sweep = sweep_decode(arena, config_at(loaded, "sweep"));
        *campaign = (struct campaign){.site = site, .sweep = sweep, .deciding = config_at(loaded, "site")};
        take_resources(arena, config_at(loaded, "expansion.classes"), campaign);
        name_label(arena, request, campaign);
        rc = sources_collect(arena, campaign->sweep->path, campaign->sweep->sources, &campaign->sources, err);
    }
    if (rc == 0) {
        name_code(arena, campaign);
        rc = number_points(arena, config_texts(arena, loaded, "expansion.names"), &combinations, campaign,
                           err);
    }
    arena_free(&scratch);
    return rc;
}
