#include "runner/points/numbering.h"

#include "common/base/hash.h"
#include "common/base/id_map.h"
#include "common/store/fields.h"

#include <inttypes.h>

struct distinct {
    struct text values; /* each behind a tab */
    uint64_t hash;
};

struct numbering {
    struct arena scratch;
    struct strings names;
    size_t *by_name; /* the names' positions in byte order, so that moving a name keeps the identity */
    struct text *cells;
    struct id_map seen, seen_builds, seen_preparations;
    struct text *allocations; /* for each class of resources, its fields of a row */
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

void hash_resources(struct hash *hash, const struct resources *resources) {
    hash_number(hash, resources->nodes << 32 | resources->tasks);
    hash_number(hash, resources->cpus_per_task << 32 | resources->gpus);
}

static uint64_t hash_combination(const struct numbering *numbering, const struct resources *resources) {
    struct hash hash = hash_start();
    hash_resources(&hash, resources);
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

static uint32_t find_preparation(struct arena *arena, struct numbering *numbering, struct campaign *campaign,
                                 const struct combination *combination) {
    const struct sweep *sweep = campaign->sweep;
    if (!*sweep->prepare.run) return 0;
    uint32_t resources = (uint32_t)campaign->resources[combination->resources].prepare_resources;
    struct hash hash = hash_start();
    hash_number(&hash, sweep->prepare.uses_build ? combination->build : 0);
    hash_resources(&hash, &campaign->resources[resources]);
    for (size_t i = 0; i < sweep->prepare.params.count; i++) {
        struct text cell = numbering->cells[strings_find(numbering->names, sweep->prepare.params.items[i])];
        hash_bytes(&hash, cell.data, cell.length);
        hash_bytes(&hash, "\t", 1);
    }
    uint32_t preparation = id_map_add(&numbering->seen_preparations, hash_end(hash));
    if (preparation == campaign->preparation_count)
        *ARENA_PUSH(arena, campaign->preparations, campaign->preparation_count) =
            (struct preparation){.row = (uint32_t)campaign->combination_count, .resources = resources};
    return preparation;
}

static void take_combinations(struct arena *arena, struct numbering *numbering, struct campaign *campaign) {
    const struct combinations *expanded = &campaign->expansion.combinations;
    campaign->combination_count = campaign->build_count = campaign->preparation_count = 0;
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
                                          .build = find_build(arena, numbering, campaign),
                                          .expanded = (uint32_t)i};
        combination.preparation = find_preparation(arena, numbering, campaign, &combination);
        numbering->distinct[campaign->combination_count] = (struct distinct){values, hash};
        campaign->combinations[campaign->combination_count++] = combination;
    }
}

/* Conditions that are not the default go behind `exclusive`, so that format 1's points keep their rows. */
static struct text allocation_fields(struct arena *arena, const struct resources *resources) {
    struct buffer fields = {.arena = arena};
    const uint64_t counts[] = {resources->nodes, resources->tasks,      resources->cpus_per_task,
                               resources->gpus,  resources->memory_mib, resources->exclusive};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        buffer_add(&fields, "\t");
        buffer_add_count(&fields, counts[i]);
    }
    if (resources->all_memory && !resources->exclusive) buffer_add(&fields, ",all_memory");
    if (!same(resources->bind, "cores")) buffer_printf(&fields, ",bind=%s", resources->bind);
    if (resources->share_gpus) buffer_add(&fields, ",share_gpus");
    if (resources->at_once > 1) buffer_printf(&fields, ",at_once=%" PRIu64, resources->at_once);
    return buffer_text(&fields);
}

static void write_row(struct buffer *file, const struct distinct *distinct, uint64_t repeat,
                      struct text allocation) {
    struct hash hash = hash_start();
    hash_number(&hash, distinct->hash);
    hash_number(&hash, repeat);
    char digits[17] = {[16] = '\t'};
    uint64_t id = hash_end(hash);
    for (size_t i = 16; i-- > 0; id >>= 4) digits[i] = "0123456789abcdef"[id & 15];
    buffer_append(file, digits, sizeof digits);
    buffer_add_count(file, repeat);
    buffer_append(file, allocation.data, allocation.length);
    buffer_append(file, distinct->values.data, distinct->values.length);
    buffer_append(file, "\n", 1);
}

static void list_rows(struct arena *arena, struct campaign *campaign, const uint32_t *repeats) {
    size_t count = 0;
    for (size_t i = 0; i < campaign->combination_count; i++)
        count += repeats ? repeats[campaign->combinations[i].expanded] : campaign->sweep->repeats;
    campaign->rows = ARENA_NEW(arena, struct campaign_point, count);
    size_t row = 0;
    for (uint32_t repeat = 1; row < count; repeat++)
        for (uint32_t i = 0; i < campaign->combination_count; i++)
            if (!repeats || repeats[campaign->combinations[i].expanded] >= repeat)
                campaign->rows[row++] = (struct campaign_point){.combination = i, .repeat = repeat};
    campaign->points.row_count = count;
}

int number_points(struct arena *arena, struct campaign *campaign, const uint32_t *repeats,
                  struct error *err) {
    if (campaign->expansion.combinations.lines.length * campaign->sweep->repeats > 1 << 30)
        return error_mistake(err, "%s: its points' values take more than the limit of 1 GiB",
                             campaign->sweep->path);
    struct numbering numbering = {.names = campaign->expansion.names};
    numbering.seen.arena = numbering.seen_builds.arena = numbering.seen_preparations.arena =
        &numbering.scratch;
    campaign->build_name_count = campaign->sweep->build_names.count;
    sort_names(&numbering);
    take_combinations(arena, &numbering, campaign);
    list_rows(arena, campaign, repeats);
    numbering.allocations = ARENA_NEW(&numbering.scratch, struct text, campaign->resources_count);
    for (size_t i = 0; i < campaign->resources_count; i++)
        numbering.allocations[i] = allocation_fields(&numbering.scratch, &campaign->resources[i]);

    struct buffer file = {.arena = arena};
    struct strings own_names = {(const char **)point_field_names, POINT_FIRST_VALUE};
    field_list_line(&file, strings_join(arena, own_names, "\t"), numbering.names);
    for (size_t row = 0; row < campaign->points.row_count; row++)
        write_row(&file, &numbering.distinct[campaign->rows[row].combination], campaign_repeat(campaign, row),
                  numbering.allocations[campaign_combination(campaign, row)->resources]);
    arena_free(&numbering.scratch);

    struct hash hash = hash_start();
    hash_bytes(&hash, file.data, file.length);
    campaign->points_file = buffer_text(&file);
    return point_list_parse(arena, hash_short(arena, hash), campaign->points_file, &campaign->points, err);
}
