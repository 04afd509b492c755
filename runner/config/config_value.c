#include "runner/config/config_value.h"

static const struct config_value absent = {.key = "", .text = ""};

const struct config_value *config_at(const struct config_value *value, const char *path) {
    for (struct text rest = text_of(path); rest.length;) {
        struct text key = text_cut(&rest, '.');
        size_t i = 0;
        while (i < value->count && !text_is(key, value->items[i].key)) i++;
        if (i == value->count) return &absent;
        value = &value->items[i];
    }
    return value;
}

const char *config_text(const struct config_value *value, const char *path) {
    return config_at(value, path)->text;
}

bool config_is_set(const struct config_value *value, const char *path) {
    return config_at(value, path) != &absent;
}

uint64_t config_count(const struct config_value *value, const char *path) {
    uint64_t count = 0;
    text_to_count(text_of(config_text(value, path)), &count);
    return count;
}

struct strings config_texts(struct arena *arena, const struct config_value *value, const char *path) {
    const struct config_value *table = config_at(value, path);
    struct strings list = {0};
    for (size_t i = 0; i < table->count; i++) strings_add(arena, &list, table->items[i].text);
    return list;
}
