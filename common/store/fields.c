#include "common/store/fields.h"

static const char special[] = "\t\n\r\\", letters[] = "tnr\\";

void field_add(struct buffer *line, struct text value) {
    char *start = buffer_reserve(line, 2 * value.length + 1), *end = start;
    *end++ = '\t';
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.data[i];
        const char *found = byte == '\\' || (byte && byte < ' ') ? strchr(special, byte) : NULL;
        if (found) {
            *end++ = '\\';
            byte = letters[found - special];
        }
        *end++ = byte;
    }
    *end = '\0';
    line->length += (size_t)(end - start);
}

void field_line(struct buffer *lines, const char *key, const char *value) {
    field_list_line(lines, key, (struct strings){&value, 1});
}

void field_list_line(struct buffer *lines, const char *key, struct strings values) {
    buffer_add(lines, key);
    for (size_t i = 0; i < values.count; i++) field_add(lines, text_of(values.items[i]));
    buffer_add(lines, "\n");
}

struct text field_next(struct arena *arena, struct text *line) {
    struct text field = text_cut(line, '\t');
    if (!field.length || !memchr(field.data, '\\', field.length)) return field;
    char *plain = arena_alloc(arena, field.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < field.length; i++) {
        char byte = field.data[i];
        const char *found = NULL;
        if (byte == '\\' && i + 1 < field.length && field.data[i + 1])
            found = strchr(letters, field.data[i + 1]);
        if (found) {
            i++;
            byte = special[found - letters];
        }
        plain[length++] = byte;
    }
    return (struct text){plain, length};
}

const char *field_next_string(struct arena *arena, struct text *line) {
    return text_string(arena, field_next(arena, line));
}

const char *field_lookup(struct arena *arena, struct text lines, const char *key) {
    while (lines.length) {
        struct text line = text_cut(&lines, '\n');
        if (text_is(text_cut(&line, '\t'), key)) return field_next_string(arena, &line);
    }
    return "";
}
