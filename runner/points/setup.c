#include "runner/points/setup.h"

#include "common/base/hash.h"
#include "common/base/shell.h"
#include "runner/builtin/template.h"
#include "runner/scheduler/operations.h"

struct part {
    const char *name, *value;
    bool is_private, is_hashed_already;
};

static const struct config_field part_fields[] = {
    CONFIG_FIELD(struct part, name),
    CONFIG_FIELD(struct part, value),
    CONFIG_FIELD(struct part, is_private),
    CONFIG_FIELD(struct part, is_hashed_already),
    {0},
};

static const struct config_field setup_fields[] = {
    CONFIG_FIELD(struct setup, exported_names),
    CONFIG_FIELD(struct setup, exported_values),
    CONFIG_FIELD(struct setup, clearable),
    {0},
};

/* What a job would inherit: NAME=VALUE, and PROGRAM=PATH for those that are not the system's own. */
struct inherited {
    struct strings environment, programs;
};

static void hash_value(struct hash *hash, const struct config_value *value) {
    hash_string(hash, value->key);
    hash_string(hash, value->text);
    hash_number(hash, value->count);
    for (size_t i = 0; i < value->count; i++) hash_value(hash, &value->items[i]);
}

/* A job checks with `function`. `first` takes the mark now, and may also refuse the path. */
static int watch_files(struct arena *arena, struct host *host, const char *first, const char *function,
                       const char *file, const char *key, struct strings paths, struct watched *watched,
                       struct error *err) {
    for (size_t i = 0; i < paths.count; i++) {
        struct buffer path = {.arena = arena};
        shell_expand(&path, paths.items[i], EXPAND_PATH);
        struct answer answer;
        if (host_run(arena, host, arena_printf(arena, "%s %s", first, path.data), (struct strings){0},
                     &answer, err) < 0)
            return -1;
        const char *mark = text_string(arena, text_trim(answer.output));
        if (answer.status != 0)
            return error_mistake(err, "%s: %s[%zu]: %s%s%s", file, key, i + 1, mark,
                                 host_is_remote(host) ? " on " : "",
                                 host_is_remote(host) ? host->ssh_host : "");
        strings_add(arena, &watched->marks, mark);
        strings_add(
            arena, &watched->checks,
            arena_printf(arena, "watch_file %s %s %s\n", function, path.data, shell_word(arena, mark)));
    }
    return 0;
}

int setup_watched_files(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
                        struct watched *watched, struct error *err) {
    *watched = (struct watched){0};
    if (watch_files(arena, place->host, "mark_script", "mark_script", campaign->site->path, "scripts",
                    campaign->site->scripts, watched, err) < 0)
        return -1;
    const char *first = arena_printf(arena, "mark_external_beside %s", shell_word(arena, place->home_path));
    return watch_files(arena, place->host, first, "mark_external", campaign->sweep->path, "external",
                       campaign->sweep->external, watched, err);
}

/* Stores hold this hash, so it must never change. */
static struct hash first_hash(const struct site *site, const struct config_value *deciding,
                              const char *home_host, struct watched watched) {
    struct hash hash = hash_start();
    for (size_t i = 0; i < deciding->count; i++) hash_value(&hash, deciding->items[i].items);
    hash_number(&hash, site->modules.count && site->purge_modules);
    /* Workstations that share a home share a store, but not its results. */
    if (site->flags.per_host) hash_string(&hash, home_host);
    for (size_t i = 0; i < watched.marks.count; i++) hash_string(&hash, watched.marks.items[i]);
    return hash;
}

static int ask_inherited(struct arena *arena, const struct campaign *campaign, struct host *host,
                         struct inherited *inherited, struct error *err) {
    struct buffer script = {.arena = arena};
    template_fill(&script, "probes/inherited.sh", NULL);
    buffer_printf(&script, "list_inherited %s",
                  campaign->site->modules.count && campaign->site->purge_modules ? "purge" : "keep");
    shell_quote_all(&script, campaign->programs);
    struct text items;
    if (host_do(arena, host, "eval", STRINGS(script.data), &items, err) < 0) return -1;
    while (items.length) {
        struct text item = text_cut(&items, '\0');
        if (text_skip(&item, "variable "))
            strings_add(arena, &inherited->environment, item.data);
        else if (text_skip(&item, "program "))
            strings_add(arena, &inherited->programs, item.data);
    }
    return 0;
}

static void add_part(struct arena *arena, struct setup *setup, struct part part, struct hash *hash) {
    if (part.is_private) {
        struct hash of_value = hash_start();
        hash_string(&of_value, part.value);
        part.value = arena_printf(arena, "#%.8s", hash_short(arena, of_value));
    }
    strings_add(arena, &setup->names, part.name);
    strings_add(arena, &setup->values, part.value);
    if (part.is_hashed_already) return;
    hash_string(hash, part.name);
    hash_string(hash, part.value);
}

static void add_watched_parts(struct arena *arena, const struct campaign *campaign, struct setup *setup,
                              struct hash *hash) {
    struct strings scripts = campaign->site->scripts, external = campaign->sweep->external;
    for (size_t i = 0; i < setup->watched.marks.count; i++) {
        const char *path = i < scripts.count ? scripts.items[i] : external.items[i - scripts.count];
        const struct part part = {.name = arena_printf(arena, "file %s", path),
                                  .value = setup->watched.marks.items[i],
                                  .is_private = true,
                                  .is_hashed_already = true};
        add_part(arena, setup, part, hash);
    }
}

static void add_host_parts_of(struct arena *arena, const struct plan *plan, struct setup *setup,
                              struct hash *hash) {
    for (size_t i = 0; i < plan->setup_names.count; i++) {
        struct text name = text_of(plan->setup_names.items[i]);
        if (plan_setup_variable(plan, i) || text_skip(&name, "program "))
            add_part(arena, setup,
                     (struct part){.name = plan->setup_names.items[i], .value = plan->setup_values.items[i]},
                     hash);
    }
}

static const struct plan *last_submission(const struct store *store, const struct series_key *key) {
    for (size_t i = store->plan_count; i-- > 0;) {
        const struct plan *plan = &store->plans[i];
        if (!plan_only_voids(plan) && same(plan->series.partition, key->partition) &&
            same(plan->series.toolchain, key->toolchain) && same(plan->series.profile, key->profile))
            return plan;
    }
    return NULL;
}

int setup_find(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
               const struct store *store, bool offline, struct setup *setup, struct error *err) {
    const struct site *site = campaign->site;
    const struct series_key like = {
        .partition = site->partition, .toolchain = site->toolchain, .profile = campaign->profile};
    const struct plan *last = last_submission(store, &like);
    struct inherited inherited = {0};
    *setup = (struct setup){.cluster = ""};
    if (!offline && (setup_watched_files(arena, campaign, place, &setup->watched, err) < 0 ||
                     ask_inherited(arena, campaign, place->host, &inherited, err) < 0 ||
                     scheduler_cluster(arena, place->host, site_address(site), &setup->cluster, err) < 0))
        return -1;
    /* A controller that is down must not make every point new. */
    if (!*setup->cluster && last && same(last->scheduler, site->scheduler)) setup->cluster = last->cluster;
    const struct lua_argument arguments[] = {{.name = "environment", .list = &inherited.environment}, {0}};
    const struct config_value *found = call_lua(arena, "sweep.campaign.setup", arguments, NULL, err);
    if (!found) return -1;
    config_decode(arena, found, setup_fields, setup);

    struct hash hash = first_hash(site, campaign->deciding, place->home_host, setup->watched);
    setup->old_names[0] = hash_short(arena, hash);
    setup->old_names[1] =
        hash_short(arena, first_hash(site, campaign->deciding_in_format_1, place->home_host, setup->watched));
    hash_string(&hash, setup->cluster);
    const struct part where = {.name = site->flags.per_host ? "host" : "cluster",
                               .value = site->flags.per_host ? place->home_host : setup->cluster,
                               .is_hashed_already = true};
    add_part(arena, setup, where, &hash);
    add_watched_parts(arena, campaign, setup, &hash);
    const struct config_value *parts = config_at(found, "parts");
    for (size_t i = 0; i < parts->count; i++) {
        struct part part;
        config_decode(arena, &parts->items[i], part_fields, &part);
        add_part(arena, setup, part, &hash);
    }
    for (size_t i = 0; i < inherited.programs.count; i++) {
        struct text path = text_of(inherited.programs.items[i]), name = text_cut(&path, '=');
        add_part(
            arena, setup,
            (struct part){.name = arena_printf(arena, "program %.*s", TEXT_ARGS(name)), .value = path.data},
            &hash);
    }
    if (offline && last) add_host_parts_of(arena, last, setup, &hash);
    setup->hash = hash_short(arena, hash);
    return 0;
}

/* Format 1 did not record the other parts, so the first setup that agrees on its parts takes its name over.
 */
static bool is_free_old_name(const struct store *store, const char *name) {
    bool is_used = false;
    for (const struct plan *plan = store->plans; plan != store->plans + store->plan_count; plan++) {
        if (!same(plan->series.setup, name) || plan_only_voids(plan)) continue;
        if (*plan->setup_hash) return false;
        is_used = true;
    }
    return is_used;
}

const char *setup_name(const struct setup *setup, const struct store *store) {
    for (size_t i = 0; i < store->plan_count; i++)
        if (same(store->plans[i].setup_hash, setup->hash)) return store->plans[i].series.setup;
    for (size_t i = 0; i < COUNT_OF(setup->old_names); i++)
        if (is_free_old_name(store, setup->old_names[i])) return setup->old_names[i];
    return setup->hash;
}

static const char *value_of(struct strings names, struct strings values, const char *name) {
    long position = strings_find(names, name);
    return position < 0 ? NULL : values.items[position];
}

static void describe_change(struct buffer *words, const char *name, const char *before, const char *now) {
    if (before && now && same(before, now)) return;
    if ((before && *before == '#') || (now && *now == '#'))
        buffer_printf(words, "\n  %s %s", name, !before ? "is new" : !now ? "is gone" : "has changed");
    else
        buffer_printf(words, "\n  %s was %.300s, and is now %.300s", name, before ? before : "not set",
                      now ? now : "not set");
}

void setup_note_changes(struct arena *arena, const struct setup *setup, const struct store *store,
                        const struct series_key *key) {
    const struct plan *last = last_submission(store, key);
    if (!last || same(last->series.setup, key->setup)) return;
    struct buffer words = {.arena = arena};
    for (size_t i = 0; i < last->setup_names.count; i++)
        describe_change(&words, last->setup_names.items[i], last->setup_values.items[i],
                        value_of(setup->names, setup->values, last->setup_names.items[i]));
    for (size_t i = 0; i < setup->names.count && *last->setup_hash; i++)
        if (strings_find(last->setup_names, setup->names.items[i]) < 0)
            describe_change(&words, setup->names.items[i], NULL, setup->values.items[i]);
    note("the setup has changed since the last submission, %s%s%s",
         store_series(store, key) ? "back to an earlier one" : "so its results are not reused",
         words.length ? ":" : "", buffer_string(&words));
}
