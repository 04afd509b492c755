#include "runner/plan/campaign.h"

#include "common/base/hash.h"
#include "runner/plan/numbering.h"

static void take_resources(struct arena *arena, const struct datum *classes, struct campaign *campaign) {
    campaign->resources = ARENA_NEW(arena, struct resources, classes->count);
    campaign->resources_count = classes->count;
    for (size_t i = 0; i < classes->count; i++) {
        const struct datum *asked = &classes->items[i];
        campaign->resources[i] = (struct resources){
            .nodes = datum_count(asked, "nodes"),
            .tasks = datum_count(asked, "tasks"),
            .cpus_per_task = datum_count(asked, "cpus_per_task"),
            .reserved_cpus = datum_count(asked, "reserved_cpus"),
            .gpus = datum_count(asked, "gpus"),
            .memory_mib = (datum_count(asked, "memory") + (1 << 20) - 1) >> 20,
            .time_s = datum_count(asked, "time"),
            .exclusive = datum_is_set(asked, "exclusive"),
            .whole_nodes = datum_is_set(asked, "whole_nodes"),
        };
        campaign->uses_gpus |= campaign->resources[i].gpus > 0;
    }
}

static struct reading reading_of(struct arena *arena, const struct datum *sweep) {
    return (struct reading){
        .results = datum_text(sweep, "results"),
        .row_pattern = datum_text(sweep, "extract.row_pattern"),
        .extract_names = datum_texts(arena, sweep, "extract.names"),
        .extract_patterns = datum_texts(arena, sweep, "extract.patterns"),
        .expect = datum_texts(arena, sweep, "expect"),
        .reject = datum_texts(arena, sweep, "reject"),
        .keys = datum_texts(arena, sweep, "keys"),
        .metrics = datum_keys(arena, sweep, "metrics"),
        .metric_directions = datum_texts(arena, sweep, "metrics"),
        .work = datum_text(sweep, "work"),
    };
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
    hash_string(&revision, datum_text(campaign->sweep, "build"));
    hash_string(&revision, datum_text(campaign->sweep, "run"));
    campaign->revision = hash_short(arena, revision);
    campaign->snapshot = hash_short(arena, snapshot);
}

static void name_label(struct arena *arena, const struct args *args, struct campaign *campaign) {
    const char *label = args_value(args, "label"), *profile = args_value(args, "profile");
    campaign->is_narrowed = args_value(args, "set") || args_value(args, "repeats");
    campaign->given_label = label ? label : "";
    campaign->profile = profile ? profile : "";
    campaign->label = label && *label && profile ? arena_printf(arena, "%s+%s", label, profile)
                      : label && *label          ? label
                                                 : campaign->profile;
}

int campaign_load(struct arena *arena, const struct args *args, struct campaign *campaign,
                  struct error *err) {
    struct arena scratch = {0};
    struct combinations combinations = {.lines = {.arena = &scratch}};
    const struct datum *loaded = call_lua(arena, "campaign", args, &combinations, err);
    int rc = loaded ? 0 : -1;
    if (loaded) {
        *campaign = (struct campaign){.site = datum_at(loaded, "site"), .sweep = datum_at(loaded, "sweep")};
        campaign->scheduler = scheduler_find(datum_text(campaign->site, "scheduler"));
        campaign->reading = reading_of(arena, campaign->sweep);
        take_resources(arena, datum_at(loaded, "expansion.classes"), campaign);
        name_label(arena, args, campaign);
        rc = sources_collect(arena, datum_text(campaign->sweep, "path"),
                             datum_texts(arena, campaign->sweep, "sources"), &campaign->sources, err);
    }
    if (rc == 0) {
        name_code(arena, campaign);
        rc =
            number_points(arena, datum_texts(arena, loaded, "expansion.names"), &combinations, campaign, err);
    }
    arena_free(&scratch);
    return rc;
}
