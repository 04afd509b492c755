/* config_value.h: plain data that Lua returned, copied so that it outlives the interpreter. */
#ifndef QSWEEP_CONFIG_CONFIG_VALUE_H
#define QSWEEP_CONFIG_CONFIG_VALUE_H

#include "common/base/text.h"

/* A string, a number, true, or a table. False and functions are left out. */
struct config_value {
    const char *key;            /* in its parent; "" in a list */
    const char *text;           /* "" for a table */
    struct config_value *items; /* a list's in order, named ones sorted by key */
    size_t count;
};

/* `path` is a key, several joined by dots, or "" for the value itself. What is absent reads as empty. */
const struct config_value *config_at(const struct config_value *value, const char *path);
const char *config_text(const struct config_value *value, const char *path);
bool config_is_set(const struct config_value *value, const char *path);
uint64_t config_count(const struct config_value *value, const char *path);
struct strings config_texts(struct arena *arena, const struct config_value *value, const char *path);

#endif
