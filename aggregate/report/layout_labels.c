/* layout_labels.c: the words for a panel, a series or a slot. */
#include "aggregate/report/layout.h"

#include "aggregate/views/names.h"

/* The folders that all files share say nothing. They are sorted, so the first and the last tell. */
static const char *short_path(struct strings paths, const char *path) {
    const char *first = paths.items[0];
    const char *last = paths.items[paths.count - 1];
    size_t shared = 0;
    for (size_t i = 0; first[i] && first[i] == last[i] && first[i] == path[i]; i++)
        if (first[i] == '/') shared = i + 1;
    return path + shared;
}

static const char *column_label(struct arena *arena, const struct section *section, size_t group,
                                size_t column, bool bare) {
    const struct summary_column *own = &section->summary.columns[column];
    const char *value = section_value(arena, section, group, column);
    if (!*value) return own->role == ROLE_TAG ? NULL : arena_printf(arena, "no %s", own->name);
    if (same(own->name, field_names[FIELD_SOURCE])) return short_path(own->levels, value);
    enum quantity quantity = section->quantities[column];
    bool explains_itself = bare && quantity == QUANTITY_BYTES;
    if (quantity == QUANTITY_WORD || quantity_is_time(quantity))
        explains_itself =
            bare ? !name_is_one_of(value, "true false yes no on off none") : own->role == ROLE_TAG;
    return explains_itself ? value : arena_printf(arena, "%s=%s", own->name, value);
}

static const char *columns_label(struct arena *arena, const struct section *section, const bool *chosen,
                                 size_t group, bool bare) {
    struct strings parts = {0};
    for (size_t i = 0; i < section->summary.column_count; i++) {
        const char *part = chosen[i] ? column_label(arena, section, group, i, bare) : NULL;
        if (part) strings_add(arena, &parts, part);
    }
    return strings_join(arena, parts, ", ");
}

const char *facet_label(struct arena *arena, const struct layout *layout, const struct facet *facet,
                        size_t group, bool bare) {
    const char *label = columns_label(arena, layout->section, facet->has, group, bare);
    const char *implied = columns_label(arena, layout->section, facet->implies, group, false);
    if (!*label && facet->column_count)
        label = arena_printf(arena, "no %s",
                             strings_join(arena, layout_names(arena, layout, facet->has), " or "));
    return *implied ? arena_printf(arena, "%s (%s)", label, implied) : label;
}

const char *facet_values(struct arena *arena, const struct layout *layout, const struct facet *facet,
                         size_t group) {
    struct strings values = {0};
    for (size_t i = 0; i < layout->section->summary.column_count; i++)
        if (facet->has[i]) strings_add(arena, &values, section_value(arena, layout->section, group, i));
    return strings_join(arena, values, ", ");
}

struct strings layout_names(struct arena *arena, const struct layout *layout, const bool *chosen) {
    struct strings names = {0};
    for (size_t i = 0; i < layout->section->summary.column_count; i++)
        if (chosen[i]) strings_add(arena, &names, layout->section->summary.columns[i].name);
    return names;
}
