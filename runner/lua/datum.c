#include "runner/lua/datum.h"

static const struct datum absent = {.key = "", .text = ""};

const struct datum *datum_at(const struct datum *datum, const char *path) {
    for (struct text rest = text_of(path); rest.length;) {
        struct text key = text_cut(&rest, '.');
        size_t i = 0;
        while (i < datum->count && !text_is(key, datum->items[i].key)) i++;
        if (i == datum->count) return &absent;
        datum = &datum->items[i];
    }
    return datum;
}

const char *datum_text(const struct datum *datum, const char *path) {
    return datum_at(datum, path)->text;
}

bool datum_is_set(const struct datum *datum, const char *path) {
    return datum_at(datum, path) != &absent;
}

uint64_t datum_count(const struct datum *datum, const char *path) {
    uint64_t count = 0;
    text_to_count(text_of(datum_text(datum, path)), &count);
    return count;
}

static struct strings collect(struct arena *arena, const struct datum *table, bool keys) {
    struct strings list = {0};
    for (size_t i = 0; i < table->count; i++)
        strings_add(arena, &list, keys ? table->items[i].key : table->items[i].text);
    return list;
}

struct strings datum_texts(struct arena *arena, const struct datum *datum, const char *path) {
    return collect(arena, datum_at(datum, path), false);
}

struct strings datum_keys(struct arena *arena, const struct datum *datum, const char *path) {
    return collect(arena, datum_at(datum, path), true);
}
