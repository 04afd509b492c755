#include "aggregate/select/tagger.h"

#include "common/base/files.h"
#include "common/store/fields.h"

struct tagger tagger_make(struct arena *arena, const struct tags *tags) {
    struct tagger tagger = {.arena = arena,
                            .tags = tags,
                            .values = ARENA_NEW(arena, struct text, tags->count + 1),
                            .known = point_columns_make(arena),
                            .path_values = ARENA_NEW(arena, struct text, tags->pattern.names.count)};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (tags->places[field] < tags->shown) point_columns_want(&tagger.known, field);
    return tagger;
}

static void take_list(struct tagger *tagger, const struct point_list *list) {
    const struct tags *tags = tagger->tags;
    tagger->list = list;
    for (size_t i = 0; i < tags->count; i++) tagger->values[i] = text_of("");
    if (list->value_names.count > tagger->value_room) {
        tagger->value_room = list->value_names.count;
        tagger->value_places = ARENA_NEW(tagger->arena, size_t, tagger->value_room);
    }
    for (size_t i = 0; i < list->value_names.count; i++) {
        long place = tags_find(tags, list->value_names.items[i]);
        tagger->value_places[i] =
            place >= 0 && tags->columns[place].role == ROLE_PARAMETER ? (size_t)place : tags->count;
    }
}

static void place_known_values(struct tagger *tagger) {
    const size_t *places = tagger->tags->places;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        tagger->values[places[field]] = tagger->known.values[field];
}

void tagger_take_point(struct tagger *tagger, const struct chosen_series *series, const struct entry *entry) {
    if (entry->list != tagger->list) take_list(tagger, entry->list);
    struct text fields = point_fields(entry->row, POINT_FIRST_VALUE);
    for (size_t i = 0; i < entry->list->value_names.count; i++)
        tagger->values[tagger->value_places[i]] = field_next(tagger->arena, &fields);
    point_columns_take(&tagger->known, series->ledger, entry);
    place_known_values(tagger);
}

void tagger_take_record(struct tagger *tagger, const struct record *record) {
    point_columns_add_record(&tagger->known, record);
    if (record->point_facts.count) place_known_values(tagger);
    tagger->values[tagger->tags->places[FIELD_START_TIME]] = tagger->known.values[FIELD_START_TIME];
    tagger->values[tagger->tags->places[FIELD_ELAPSED]] = tagger->known.values[FIELD_ELAPSED];
}

void tagger_want(struct tagger *tagger, size_t place) {
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (tagger->tags->places[field] == place) point_columns_want(&tagger->known, field);
    if (tagger->list) place_known_values(tagger);
}

bool tagger_take_file(struct tagger *tagger, const char *path) {
    const struct tags *tags = tagger->tags;
    memcpy(tagger->values, tags->file_values, tags->count * sizeof *tagger->values);
    tagger->list = NULL;
    tagger->values[tags->places[FIELD_SOURCE]] = text_of(path);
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
