#include "common/table/known_columns.h"

#define AS_COLUMN(id, own_name, own_source, ...) {.name = (own_name), .source = (own_source), __VA_ARGS__},
const struct known_column known_columns[FIELD_COUNT] = {KNOWN_COLUMNS(AS_COLUMN)};
#define AS_NAME(id, name, ...) name,
const char *const field_names[FIELD_COUNT] = {KNOWN_COLUMNS(AS_NAME)};

enum field field_named(const char *name) {
    enum field field = 0;
    while (field < FIELD_COUNT && !same(known_columns[field].name, name)) field++;
    return field;
}

bool column_name_is_reserved(const char *name) {
    enum field field = field_named(name);
    return field < FIELD_COUNT && known_columns[field].shown == SHOWN_ALWAYS &&
           known_columns[field].role == ROLE_TAG;
}

struct strings columns_to_add(struct arena *arena) {
    struct strings names = {0};
    for (const struct known_column *column = known_columns; column < known_columns + FIELD_COUNT; column++)
        if (column->shown == SHOWN_WITH || column->shown == SHOWN_MONITORED)
            strings_add(arena, &names, column->name);
    return names;
}
