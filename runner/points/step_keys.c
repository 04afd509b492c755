#include "runner/points/step_keys.h"

#include "runner/points/numbering.h"

/* The store's path counts, since what a step makes often holds absolute paths. */
static struct hash hash_place(const struct series_key *key, const char *store_path) {
    struct hash hash = hash_start();
    const char *parts[] = {key->setup, key->partition, key->toolchain, store_path};
    for (size_t i = 0; i < COUNT_OF(parts); i++) hash_string(&hash, parts[i]);
    return hash;
}

static void hash_values(struct hash *hash, const struct point_list *points, size_t row,
                        struct strings names) {
    struct text values = point_fields(points->rows[row], POINT_FIRST_VALUE);
    for (size_t i = 0; i < points->value_names.count; i++) {
        struct text value = text_cut(&values, '\t');
        if (strings_find(names, points->value_names.items[i]) < 0) continue;
        hash_string(hash, points->value_names.items[i]);
        hash_bytes(hash, value.data, value.length);
        hash_string(hash, "");
    }
}

struct strings build_keys_of(struct arena *arena, const struct campaign *campaign,
                             const struct series_key *key, const char *store_path) {
    struct hash shared = hash_place(key, store_path);
    hash_string(&shared, campaign->snapshot);
    hash_string(&shared, campaign->sweep->build);
    hash_string(&shared, campaign->given_label);
    struct strings keys = {0};
    for (size_t i = 0; i < campaign->build_count; i++) {
        struct hash hash = shared;
        hash_values(&hash, &campaign->points, campaign->builds[i], campaign->sweep->build_names);
        strings_add(arena, &keys, hash_short(arena, hash));
    }
    return keys;
}

struct strings prepare_keys_of(struct arena *arena, const struct campaign *campaign,
                               const struct series_key *key, const char *store_path,
                               struct strings build_keys) {
    const struct sweep *sweep = campaign->sweep;
    struct hash shared = hash_place(key, store_path);
    hash_string(&shared, sweep->prepare.uses_sources ? campaign->snapshot : "");
    hash_string(&shared, sweep->prepare.run);
    struct strings keys = {0};
    for (size_t i = 0; i < campaign->preparation_count; i++) {
        const struct preparation *preparation = &campaign->preparations[i];
        struct hash hash = shared;
        if (sweep->prepare.uses_build)
            hash_string(&hash, build_keys.items[campaign_combination(campaign, preparation->row)->build]);
        hash_resources(&hash, &campaign->resources[preparation->resources]);
        hash_values(&hash, &campaign->points, preparation->row, sweep->prepare.params);
        strings_add(arena, &keys, hash_short(arena, hash));
    }
    return keys;
}
