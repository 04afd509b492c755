#include "runner/config/fields.h"

#include <stdlib.h>

void config_decode(struct arena *arena, const struct config_value *value, const struct config_field *fields,
                   void *into) {
    for (const struct config_field *field = fields; field->key; field++) {
        void *member = (char *)into + field->offset;
        switch (field->type) {
        case CONFIG_TEXT: *(const char **)member = config_text(value, field->key); break;
        case CONFIG_COUNT: *(uint64_t *)member = config_count(value, field->key); break;
        case CONFIG_NUMBER: *(double *)member = strtod(config_text(value, field->key), NULL); break;
        case CONFIG_FLAG: *(bool *)member = config_is_set(value, field->key); break;
        case CONFIG_LIST: *(struct strings *)member = config_texts(arena, value, field->key); break;
        }
    }
}
