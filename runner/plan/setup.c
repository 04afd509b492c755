#include "runner/plan/setup.h"

#include "common/base/hash.h"
#include "runner/render/shell.h"

/* Stores hold the hash of these, so a new key goes last and must add nothing while it is unset. */
static const char *const deciding_keys[] = {
    "scheduler", "modules",  "scripts",  "env",      "compilers",
    "cuda",      "launcher", "gpu_type", "profiler", "deciding_directives"};

static void hash_datum(struct hash *hash, const struct datum *datum) {
    hash_string(hash, datum->key);
    hash_string(hash, datum->text);
    hash_number(hash, datum->count);
    for (size_t i = 0; i < datum->count; i++) hash_datum(hash, &datum->items[i]);
}

static int hash_marks(struct arena *arena, struct hash *hash, struct host *host, const char *function,
                      const struct datum *owner, const char *key, struct error *err) {
    const struct datum *paths = datum_at(owner, key);
    for (size_t i = 0; i < paths->count; i++) {
        struct buffer command = {.arena = arena};
        buffer_printf(&command, "in_plain_locale %s ", function);
        shell_expand(&command, paths->items[i].text, EXPAND_PATH);
        struct answer mark;
        if (host_run(arena, host, command.data, (struct strings){0}, &mark, err) < 0) return -1;
        if (mark.status != 0)
            return error_mistake(err, "%s: %s[%zu]: %.*s%s%s", datum_text(owner, "path"), key, i + 1,
                                 TEXT_ARGS(text_trim(mark.output)), host_is_remote(host) ? " on " : "",
                                 host_is_remote(host) ? host->ssh_host : "");
        hash_string(hash, mark.output.data);
    }
    return 0;
}

int setup_series_key(struct arena *arena, const struct campaign *campaign, const struct store_place *place,
                     bool offline, struct series_key *key, struct error *err) {
    const struct datum *site = campaign->site;
    struct hash hash = hash_start();
    for (size_t i = 0; i < COUNT_OF(deciding_keys); i++)
        if (datum_is_set(site, deciding_keys[i])) hash_datum(&hash, datum_at(site, deciding_keys[i]));
    hash_number(&hash, datum_at(site, "modules")->count && datum_is_set(site, "purge_modules"));
    /* Workstations that share a home share the store of `local`, but not its results. */
    if (!campaign->scheduler->queued) hash_string(&hash, place->home_host);
    if (!offline &&
        (hash_marks(arena, &hash, place->host, "mark_script", site, "scripts", err) < 0 ||
         hash_marks(arena, &hash, place->host, "mark_external", campaign->sweep, "external", err) < 0))
        return -1;
    *key = (struct series_key){.partition = datum_text(site, "partition"),
                               .toolchain = datum_text(site, "toolchain"),
                               .label = campaign->label,
                               .profile = campaign->profile,
                               .revision = campaign->revision,
                               .setup = hash_short(arena, hash)};
    return 0;
}

struct strings setup_build_keys(struct arena *arena, const struct campaign *campaign,
                                const struct series_key *key, const char *store_path) {
    struct hash shared = hash_start();
    const char *parts[] = {key->revision, key->setup, key->partition, key->toolchain, store_path};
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
