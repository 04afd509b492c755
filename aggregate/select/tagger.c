#include "aggregate/select/tagger.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/store/fields.h"
#include "common/table/number.h"

struct tagger tagger_make(struct arena *arena, const struct tags *tags) {
    return (struct tagger){.arena = arena,
                           .tags = tags,
                           .values = ARENA_NEW(arena, struct text, tags->count + 1),
                           .wants_start_time = tags->places[FIELD_START_TIME] < tags->shown,
                           .gpu_ids = {.arena = arena},
                           .path_values = ARENA_NEW(arena, struct text, tags->pattern.names.count)};
}

static void set(struct tagger *tagger, enum field field, const char *value) {
    tagger->values[tagger->tags->places[field]] = text_of(value);
}

static void take_series(struct tagger *tagger, const struct chosen_series *series,
                        const struct point_list *list) {
    const struct tags *tags = tagger->tags;
    for (size_t i = 0; i < tags->count; i++) tagger->values[i] = text_of("");
    set(tagger, FIELD_SWEEP, series->store->sweep);
    set(tagger, FIELD_SITE, series->store->site);
    set(tagger, FIELD_PARTITION, series->key->partition);
    set(tagger, FIELD_TOOLCHAIN, series->key->toolchain);
    set(tagger, FIELD_LABEL, series->key->label);
    set(tagger, FIELD_REVISION, series->key->revision);
    set(tagger, FIELD_SETUP, series->key->setup);
    if (!tagger->value_places)
        tagger->value_places = ARENA_NEW(tagger->arena, size_t, tags->count + FIELD_COUNT);
    for (size_t i = 0; i < list->value_names.count && i < tags->count + FIELD_COUNT; i++) {
        long place = tags_find(tags, list->value_names.items[i]);
        tagger->value_places[i] =
            place >= 0 && tags->columns[place].role == ROLE_PARAMETER ? (size_t)place : tags->count;
    }
    tagger->series = series, tagger->list = list, tagger->facts = NULL;
}

static struct gpu_identity identify_gpu(struct tagger *tagger, const struct facts *facts, uint64_t count) {
    if (count == 0) return (struct gpu_identity){"", "", "", ""};
    struct text listing = text_of(facts_string(facts, "gpus"));
    const char *visible = facts_find(facts, "visible_gpus") ? facts_string(facts, "visible_gpus") : NULL;
    struct hash hash = hash_start();
    hash_bytes(&hash, listing.data, listing.length);
    hash_number(&hash, count);
    if (visible) hash_string(&hash, visible);
    uint32_t position = id_map_add(&tagger->gpu_ids, hash_end(hash));
    if (position < tagger->known_gpus) return tagger->gpus[position];
    struct arena scratch = {0}, *arena = tagger->arena;
    struct gpu_identity gpu = gpu_identify(&scratch, listing, visible, count);
    gpu = (struct gpu_identity){arena_strdup(arena, gpu.name), arena_strdup(arena, gpu.uuid),
                                arena_strdup(arena, gpu.memory_mib), arena_strdup(arena, gpu.driver)};
    arena_free(&scratch);
    return *ARENA_PUSH(arena, tagger->gpus, tagger->known_gpus) = gpu;
}

static void take_facts(struct tagger *tagger, const struct facts *facts, uint64_t gpu_count) {
    static const struct facts no_facts;
    if (!facts) facts = &no_facts, gpu_count = 0;
    if (facts == tagger->facts && gpu_count == tagger->gpu_count) return;
    tagger->facts = facts, tagger->gpu_count = gpu_count;
    struct gpu_identity gpu = identify_gpu(tagger, facts, gpu_count);
    set(tagger, FIELD_HOST, facts_string(facts, "host"));
    set(tagger, FIELD_JOB_ID, facts_string(facts, "job_id"));
    set(tagger, FIELD_NODE_LIST, facts_string(facts, "nodes"));
    set(tagger, FIELD_CUDA, facts_string(facts, "cuda"));
    set(tagger, FIELD_COMPILER, facts_string(facts, "compiler"));
    set(tagger, FIELD_MODULES, facts_string(facts, "modules"));
    set(tagger, FIELD_CPU, facts_string(facts, "cpu"));
    set(tagger, FIELD_GPU, gpu.name);
    set(tagger, FIELD_GPU_UUID, gpu.uuid);
    set(tagger, FIELD_GPU_MEMORY, gpu.memory_mib);
    set(tagger, FIELD_DRIVER, gpu.driver);
}

void tagger_take_point(struct tagger *tagger, const struct chosen_series *series, const struct entry *entry) {
    const struct tags *tags = tagger->tags;
    if (series != tagger->series || entry->list != tagger->list) take_series(tagger, series, entry->list);
    struct text fields = point_fields(entry->row, POINT_REPEAT);
    tagger->values[tags->places[FIELD_REPEAT]] = text_cut(&fields, '\t');
    for (enum field field = FIELD_NODES; field <= FIELD_GPUS; field++)
        tagger->values[tags->places[field]] = text_cut(&fields, '\t');
    for (enum point_field skipped = POINT_GPUS + 1; skipped < POINT_FIRST_VALUE; skipped++)
        text_cut(&fields, '\t');
    for (size_t i = 0; i < entry->list->value_names.count && i < tags->count + FIELD_COUNT; i++)
        tagger->values[tagger->value_places[i]] = field_next(tagger->arena, &fields);
    uint64_t gpu_count = 0;
    text_to_count(tagger->values[tags->places[FIELD_GPUS]], &gpu_count);
    take_facts(tagger, entry->facts, gpu_count);
}

void tagger_take_times(struct tagger *tagger, const struct record *record) {
    tagger->values[tagger->tags->places[FIELD_ELAPSED]] =
        number_format_fixed(record->elapsed_us, 6, tagger->elapsed);
    tagger->start_us = record->start_us;
    if (tagger->wants_start_time) tagger_want_start_time(tagger);
}

void tagger_want_start_time(struct tagger *tagger) {
    tagger->wants_start_time = true;
    if (!tagger->series) return;
    struct tm parts;
    time_t start = (time_t)(tagger->start_us / 1000000);
    if (!gmtime_r(&start, &parts) ||
        !strftime(tagger->start_time, sizeof tagger->start_time, "%Y-%m-%dT%H:%M:%SZ", &parts))
        tagger->start_time[0] = '\0';
    set(tagger, FIELD_START_TIME, tagger->start_time);
}

bool tagger_take_file(struct tagger *tagger, const char *path) {
    const struct tags *tags = tagger->tags;
    memcpy(tagger->values, tags->file_values, tags->count * sizeof *tagger->values);
    tagger->series = NULL;
    set(tagger, FIELD_SOURCE, path);
    if (!tags->pattern.typed) return true;
    if (!path_pattern_match(&tags->pattern, path, tagger->path_values)) {
        /* The folders that the pattern wants may lie above the path as it was typed. */
        const char *folder = path_resolve(tagger->arena, path_folder(tagger->arena, path));
        if (!folder || !path_pattern_match(&tags->pattern, path_join(tagger->arena, folder, path_name(path)),
                                           tagger->path_values))
            return false;
    }
    for (size_t i = 0; i < tags->pattern.names.count; i++)
        tagger->values[tags->pattern_places[i]] = tagger->path_values[i];
    return true;
}

const char *point_name(struct arena *arena, const struct entry *entry) {
    struct buffer name = {.arena = arena};
    struct text values = point_fields(entry->row, POINT_FIRST_VALUE),
                repeat = point_fields(entry->row, POINT_REPEAT);
    for (size_t i = 0; i < entry->list->value_names.count; i++)
        buffer_printf(&name, "%s=%s ", entry->list->value_names.items[i], field_next_string(arena, &values));
    buffer_printf(&name, "repeat=%s", field_next_string(arena, &repeat));
    return buffer_string(&name);
}
