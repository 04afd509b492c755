#include "runner/points/numbering.h"

#include "common/base/hash.h"
#include "common/base/id_map.h"
#include "common/store/fields.h"

struct distinct {
    struct text values; /* each behind a tab */
    uint64_t hash;
};

struct numbering {
    struct arena scratch;
    struct strings names;
    size_t *by_name; /* the names' positions in byte order, so that moving a name keeps the identity */
    struct text *cells;
    struct id_map seen, seen_builds;
    struct distinct *distinct;
};

static void sort_names(struct numbering *numbering) {
    struct strings names = numbering->names;
    numbering->by_name = ARENA_NEW(&numbering->scratch, size_t, names.count);
    numbering->cells = ARENA_NEW(&numbering->scratch, struct text, names.count);
    for (size_t i = 0; i < names.count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < names.count; j++) rank += strcmp(names.items[j], names.items[i]) < 0;
        numbering->by_name[rank] = i;
    }
}

static uint64_t hash_combination(const struct numbering *numbering, const struct resources *resources) {
    struct hash hash = hash_start();
    hash_number(&hash, resources->nodes << 32 | resources->tasks);
    hash_number(&hash, resources->cpus_per_task << 32 | resources->gpus);
    for (size_t i = 0; i < numbering->names.count; i++) {
        struct text cell = numbering->cells[numbering->by_name[i]];
        hash_string(&hash, numbering->names.items[numbering->by_name[i]]);
        hash_bytes(&hash, cell.data, cell.length);
        hash_bytes(&hash, "\t", 1);
    }
    return hash_end(hash);
}

static uint32_t find_build(struct arena *arena, struct numbering *numbering, struct campaign *campaign) {
    if (!*campaign->sweep->build) return 0;
    struct hash hash = hash_start();
    for (size_t i = 0; i < campaign->build_name_count; i++) {
        hash_bytes(&hash, numbering->cells[i].data, numbering->cells[i].length);
        hash_bytes(&hash, "\t", 1);
    }
    uint32_t build = id_map_add(&numbering->seen_builds, hash_end(hash));
    if (build == campaign->build_count)
        *ARENA_PUSH(arena, campaign->builds, campaign->build_count) = (uint32_t)campaign->combination_count;
    return build;
}

static void take_combinations(struct arena *arena, struct numbering *numbering,
                              const struct combinations *expanded, struct campaign *campaign) {
    campaign->combinations = ARENA_NEW(arena, struct combination, expanded->count);
    numbering->distinct = ARENA_NEW(&numbering->scratch, struct distinct, expanded->count);
    struct text lines = buffer_text(&expanded->lines);
    for (size_t i = 0; i < expanded->count; i++) {
        struct text values = text_cut(&lines, '\n'), rest = values;
        text_cut(&rest, '\t');
        for (size_t n = 0; n < numbering->names.count; n++) numbering->cells[n] = text_cut(&rest, '\t');
        uint64_t hash = hash_combination(numbering, &campaign->resources[expanded->classes[i]]);
        if (id_map_add(&numbering->seen, hash) < campaign->combination_count) continue;
        struct combination combination = {.resources = expanded->classes[i],
                                          .build = find_build(arena, numbering, campaign)};
        numbering->distinct[campaign->combination_count] = (struct distinct){values, hash};
        campaign->combinations[campaign->combination_count++] = combination;
    }
}

static void write_row(struct buffer *file, const struct distinct *distinct, uint64_t repeat,
                      const struct resources *resources) {
    struct hash hash = hash_start();
    hash_number(&hash, distinct->hash);
    hash_number(&hash, repeat);
    char digits[16];
    uint64_t id = hash_end(hash);
    for (size_t i = sizeof digits; i-- > 0; id >>= 4) digits[i] = "0123456789abcdef"[id & 15];
    buffer_append(file, digits, sizeof digits);
    const uint64_t counts[] = {
        repeat,          resources->nodes,      resources->tasks,    resources->cpus_per_task,
        resources->gpus, resources->memory_mib, resources->exclusive};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        buffer_append(file, "\t", 1), buffer_add_count(file, counts[i]);
    buffer_append(file, distinct->values.data, distinct->values.length);
    buffer_append(file, "\n", 1);
}

int number_points(struct arena *arena, struct strings names, const struct combinations *expanded,
                  struct campaign *campaign, struct error *err) {
    uint64_t repeats = campaign->sweep->repeats;
    if (expanded->lines.length * repeats > 1 << 30)
        return error_mistake(err, "%s: its points' values take more than the limit of 1 GiB",
                             campaign->sweep->path);
    struct numbering numbering = {.names = names};
    numbering.seen.arena = numbering.seen_builds.arena = &numbering.scratch;
    campaign->build_name_count = campaign->sweep->build_names.count;
    sort_names(&numbering);
    take_combinations(arena, &numbering, expanded, campaign);

    struct buffer file = {.arena = arena};
    struct strings own_names = {(const char **)point_field_names, POINT_FIRST_VALUE};
    field_list_line(&file, strings_join(arena, own_names, "\t"), names);
    for (uint64_t repeat = 1; repeat <= repeats; repeat++)
        for (size_t i = 0; i < campaign->combination_count; i++)
            write_row(&file, &numbering.distinct[i], repeat, campaign_resources(campaign, i));
    arena_free(&numbering.scratch);

    struct hash hash = hash_start();
    hash_bytes(&hash, file.data, file.length);
    campaign->points_file = buffer_text(&file);
    return point_list_parse(arena, hash_short(arena, hash), campaign->points_file, &campaign->points, err);
}
