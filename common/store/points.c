#include "common/store/points.h"

#include "common/store/fields.h"

const char *const point_field_names[POINT_FIRST_VALUE] = {
    "id", "repeat", "nodes", "tasks", "cpus_per_task", "gpus", "memory_mib", "exclusive"};

enum { ID_DIGITS = 16 };

int point_list_parse(struct arena *arena, const char *name, struct text content, struct point_list *list,
                     struct error *err) {
    *list = (struct point_list){.name = name};
    if (!content.length || content.data[content.length - 1] != '\n')
        return error_set(err, "the point list is cut short");
    struct text header = text_cut(&content, '\n');
    for (size_t i = 0; i < POINT_FIRST_VALUE; i++)
        if (!text_is(text_cut(&header, '\t'), point_field_names[i]))
            return error_set(err, "line 1: the point list is damaged");
    while (header.length) strings_add(arena, &list->value_names, field_next_string(arena, &header));
    while (content.length) {
        struct text line = text_cut(&content, '\n');
        if (line.length <= ID_DIGITS || line.data[ID_DIGITS] != '\t')
            return error_set(err, "line %zu: the point list is damaged", list->row_count + 2);
        *ARENA_PUSH(arena, list->rows, list->row_count) = line.data;
    }
    return 0;
}

struct text point_fields(const char *row, enum point_field field) {
    /* The id has a fixed width, and the counts behind it are too short to be worth a search. */
    const char *at = field == POINT_ID ? row : row + ID_DIGITS;
    for (unsigned tabs = 0; tabs < field && *at && *at != '\n'; at++) tabs += *at == '\t';
    return (struct text){at, (size_t)(strchrnul(at, '\n') - at)};
}

uint64_t point_count(const char *row, enum point_field field) {
    struct text fields = point_fields(row, field);
    uint64_t count = 0;
    text_cut_count(&fields, '\t', &count);
    return count;
}

uint64_t point_id(const char *row) {
    uint64_t id = 0;
    for (int i = 0; i < ID_DIGITS; i++) id = id << 4 | (uint64_t)((row[i] & 15) + 9 * (row[i] >> 6 & 1));
    return id;
}

bool point_same_allocation(const char *a, const char *b) {
    struct text left = point_fields(a, POINT_MEMORY_MIB), right = point_fields(b, POINT_MEMORY_MIB);
    for (enum point_field field = POINT_MEMORY_MIB; field < POINT_FIRST_VALUE; field++)
        if (!text_equal(text_cut(&left, '\t'), text_cut(&right, '\t'))) return false;
    return true;
}
