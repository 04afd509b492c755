/* fields.h: fills a struct from what Lua returned, by a table with a row for each member. */
#ifndef QSWEEP_CONFIG_FIELDS_H
#define QSWEEP_CONFIG_FIELDS_H

#include "runner/config/config_value.h"

enum config_type { CONFIG_TEXT, CONFIG_COUNT, CONFIG_NUMBER, CONFIG_FLAG, CONFIG_LIST };

/* Arrays of these end in a zeroed row. tests/unit/config_test.c checks that Lua sets each key. */
struct config_field {
    const char *key; /* or several, joined by dots */
    enum config_type type;
    size_t offset;
};

// clang-format off
#define CONFIG_TYPE_OF(member) _Generic((member), \
    const char *: CONFIG_TEXT, uint64_t: CONFIG_COUNT, double: CONFIG_NUMBER, bool: CONFIG_FLAG, \
    struct strings: CONFIG_LIST)
#define CONFIG_FIELD_AS(type, member, key) {key, CONFIG_TYPE_OF(((type *)0)->member), offsetof(type, member)}
// clang-format on
/* For a member that has its key's name. */
#define CONFIG_FIELD(type, member) CONFIG_FIELD_AS(type, member, #member)

/* A key that is not set gives "", 0, false or an empty list. */
void config_decode(struct arena *arena, const struct config_value *value, const struct config_field *fields,
                   void *into);

#endif
