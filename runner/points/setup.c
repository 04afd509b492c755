#include "runner/points/setup.h"

#include "common/base/hash.h"
#include "common/base/shell.h"

/* Stores hold the hash of these, so a new key goes last and must add nothing while it is unset. */
static const char *const deciding_keys[] = {"scheduler",
                                            "modules",
                                            "scripts",
                                            "env",
                                            "compilers",
                                            "cuda",
                                            "launcher",
                                            "gpu_type",
                                            "profiler",
                                            "deciding_directives",
                                            "inherited_compilers"};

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

struct series_key setup_series_key(struct arena *arena, const struct campaign *campaign,
                                   const char *home_host, struct watched watched) {
    const struct config_value *deciding = campaign->deciding;
    const struct site *site = campaign->site;
    struct hash hash = hash_start();
    for (size_t i = 0; i < COUNT_OF(deciding_keys); i++)
        if (config_is_set(deciding, deciding_keys[i]))
            hash_value(&hash, config_at(deciding, deciding_keys[i]));
    hash_number(&hash, site->modules.count && site->purge_modules);
    /* Workstations that share a home share the store of `local`, but not its results. */
    if (site->flags.per_host) hash_string(&hash, home_host);
    for (size_t i = 0; i < watched.marks.count; i++) hash_string(&hash, watched.marks.items[i]);
    return (struct series_key){.partition = site->partition,
                               .toolchain = site->toolchain,
                               .label = campaign->label,
                               .profile = campaign->profile,
                               .revision = campaign->revision,
                               .setup = hash_short(arena, hash)};
}

struct strings setup_build_keys(struct arena *arena, const struct campaign *campaign,
                                const struct series_key *key, const char *store_path) {
    struct hash shared = hash_start();
    const char *parts[] = {key->revision,         key->setup, key->partition, key->toolchain,
                           campaign->given_label, store_path};
    for (size_t i = 0; i < COUNT_OF(parts); i++) hash_string(&shared, parts[i]);
    struct strings keys = {0};
    for (size_t i = 0; i < campaign->build_count; i++) {
        struct hash hash = shared;
        struct text values = point_fields(campaign->points.rows[campaign->builds[i]], POINT_FIRST_VALUE);
        for (size_t n = 0; n < campaign->build_name_count; n++) {
            hash_string(&hash, campaign->points.value_names.items[n]);
            hash_string(&hash, text_string(arena, text_cut(&values, '\t')));
        }
        strings_add(arena, &keys, hash_short(arena, hash));
    }
    return keys;
}
