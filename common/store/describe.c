#include "common/store/describe.h"

#include "common/base/shell.h"

const char *describe_combination(struct arena *arena, const struct entry *entry) {
    struct buffer words = {.arena = arena};
    struct text values = point_fields(entry->row, POINT_FIRST_VALUE);
    for (size_t i = 0; i < entry->list->value_names.count; i++) {
        buffer_printf(&words, "%s%s=", i ? " " : "", entry->list->value_names.items[i]);
        shell_quote(&words, text_cut(&values, '\t')); /* left escaped, so that it stays on one line */
    }
    return buffer_string(&words);
}

const char *describe_point(struct arena *arena, const struct entry *entry) {
    const char *combination = describe_combination(arena, entry);
    struct text fields = point_fields(entry->row, POINT_REPEAT), repeat = text_cut(&fields, '\t');
    return arena_printf(arena, "%s%srepeat=%.*s", combination, *combination ? " " : "", TEXT_ARGS(repeat));
}
