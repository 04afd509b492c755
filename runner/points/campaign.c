#include "runner/points/campaign.h"

#include "common/base/hash.h"
#include "common/readers/output.h"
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
        hash_number(&snapshot,
                    campaign->sources.files[i].withheld << 1 | campaign->sources.files[i].executable);
    hash_string(&revision, campaign->sweep->build);
    hash_string(&revision, campaign->sweep->run);
    if (*campaign->sweep->prepare.run) hash_string(&revision, campaign->sweep->prepare.run);
    campaign->revision = hash_short(arena, revision);
    campaign->snapshot = hash_short(arena, snapshot);
}

static void name_label(struct arena *arena, const struct campaign_request *request,
                       struct campaign *campaign) {
    const char *label = request->label, *profile = request->profile;
    campaign->is_narrowed =
        request->settings.count || request->repeats || request->within || request->budget || request->each;
    campaign->given_label = label ? label : "";
    campaign->profile = profile ? profile : "";
    campaign->label = label && *label && profile ? arena_printf(arena, "%s+%s", label, profile)
                      : label && *label          ? label
                                                 : campaign->profile;
}

/* A mistake in a formula or a layout should not wait for the first result. */
static int check_reading(const struct sweep *sweep, struct error *err) {
    struct arena scratch = {0};
    struct output_reader *reader = output_reader_open(&scratch, &sweep->reading, err);
    output_reader_close(reader);
    arena_free(&scratch);
    return reader ? 0 : error_prefix(err, "%s", sweep->path);
}

int campaign_open(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err) {
    const struct lua_argument arguments[] = {
        {.name = "sweep", .text = request->sweep},
        {.name = "site", .text = request->site},
        {.name = "partition", .text = request->partition},
        {.name = "toolchain", .text = request->toolchain},
        {.name = "account", .text = request->account},
        {.name = "set", .list = &request->settings},
        {.name = "repeats", .text = request->repeats},
        {.name = "within", .text = request->within},
        {.name = "budget", .text = request->budget},
        {.name = "each", .text = request->each},
        {.name = "label", .text = request->label},
        {.name = "profile", .text = request->profile},
        {.name = "here", .text = request->here ? "" : NULL},
        {0},
    };
    const struct config_value *loaded = call_lua(arena, "sweep.campaign.load", arguments, NULL, err);
    if (!loaded) return -1;
    struct site *site = ARENA_NEW(arena, struct site, 1);
    struct sweep *sweep = ARENA_NEW(arena, struct sweep, 1);
    config_decode(arena, config_at(loaded, "site"), site_fields, site);
    *sweep = sweep_decode(arena, config_at(loaded, "sweep"));
    *campaign =
        (struct campaign){.site = site,
                          .sweep = sweep,
                          .deciding = config_at(loaded, "deciding"),
                          .deciding_in_format_1 = config_at(loaded, "deciding_in_format_1"),
                          .programs = config_texts(arena, loaded, "programs"),
                          .space = space_of(arena, config_at(loaded, "axis_lengths"), sweep->has_where)};
    name_label(arena, request, campaign);
    if (check_reading(sweep, err) < 0) return -1;
    if (sources_collect(arena, sweep->path, sweep->sources, &campaign->sources, err) < 0) return -1;
    name_code(arena, campaign);
    return 0;
}

int campaign_spread(struct arena *arena, struct strings nodes, const struct strings *gpu_counts,
                    struct error *err) {
    const struct lua_argument arguments[] = {
        {.name = "nodes", .list = &nodes}, {.name = "gpus", .list = gpu_counts}, {0}};
    return call_lua(arena, "sweep.campaign.spread", arguments, NULL, err) ? 0 : -1;
}

int campaign_expand(struct arena *arena, struct arena *scratch, struct campaign *campaign,
                    const struct numbers *numbers, struct error *err) {
    struct strings texts = numbers ? numbers_as_text(scratch, *numbers) : (struct strings){0};
    const struct lua_argument arguments[] = {{.name = "numbers", .list = numbers ? &texts : NULL}, {0}};
    struct expansion *expansion = &campaign->expansion;
    expansion->combinations = (struct combinations){.lines = {.arena = scratch}};
    const struct config_value *expanded =
        call_lua(arena, "sweep.campaign.expand", arguments, &expansion->combinations, err);
    if (!expanded) return -1;
    expansion->names = config_texts(arena, expanded, "names");
    take_resources(arena, config_at(expanded, "classes"), campaign);
    if (expansion->combinations.count) return 0;
    return error_mistake(err, "%s: where: it keeps no combination on %s, so the sweep has no points",
                         campaign->sweep->path, campaign->site->name);
}

int campaign_list_all(struct arena *arena, struct campaign *campaign, const struct numbers *numbers,
                      struct error *err) {
    struct arena scratch = {0};
    int rc = campaign_expand(arena, &scratch, campaign, numbers, err);
    if (rc == 0) rc = number_points(arena, campaign, NULL, err);
    campaign->expansion.combinations = (struct combinations){0};
    arena_free(&scratch);
    return rc;
}

int campaign_load(struct arena *arena, const struct campaign_request *request, struct campaign *campaign,
                  struct error *err) {
    return campaign_open(arena, request, campaign, err) < 0 ? -1
                                                            : campaign_list_all(arena, campaign, NULL, err);
}
