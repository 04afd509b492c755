#include "common/readers/json/document.h"

#include "common/readers/json/skeleton.h"
#include "common/table/number.h"

#include <stdlib.h>

enum { DEEPEST = 64, LONGEST_EXACT_INTEGER = 18, LONGEST_KEY = 1000 };

void document_init(struct arena *arena, struct document *document) {
    *document = (struct document){.line = {.arena = arena}, .prepared = {.arena = arena}};
}

void document_free(struct document *document) {
    json_object_put(document->root);
    if (document->tokener) json_tokener_free(document->tokener);
}

/* json-c keeps the text of a fraction, but not that of a long integer, and C's printf writes inf and -nan. */
static bool needs_quotes(struct text value) {
    if (text_is(value, "-0")) return true;
    text_skip(&value, "-");
    if (text_is(value, "inf") || text_is(value, "nan") || text_is(value, "NaN") || text_is(value, "Infinity"))
        return true;
    for (size_t i = 0; i < value.length; i++)
        if (!is_digit(value.data[i])) return false;
    return value.length > LONGEST_EXACT_INTEGER;
}

/* Returns the number of values. */
static size_t prepare_line(struct buffer *prepared, struct text line) {
    const char *from = line.data;
    size_t count = 0;
    prepared->length = 0;
    for (struct text value; json_next_value(&line, &value); count++) {
        if (!needs_quotes(value)) continue;
        buffer_append(prepared, from, (size_t)(value.data - from));
        buffer_printf(prepared, "\"%.*s\"", TEXT_ARGS(value));
        from = line.data;
    }
    buffer_append(prepared, from, (size_t)(line.data + line.length - from));
    buffer_add(prepared, "\n");
    return count;
}

static size_t count_values(json_object *value) {
    size_t count = 0;
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            count += count_values(json_object_array_get_idx(value, i));
    } else if (json_object_is_type(value, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC(value, member) count += count_values(member.val);
    } else {
        count = 1;
    }
    return count;
}

/* A document without line ends comes in pieces. */
static struct text whole_line(struct document *document, struct lines *lines) {
    if (!lines->line.too_long) return lines->line.text;
    document->line.length = 0;
    for (bool more = true; more && document->line.length >> 20 <= LARGEST_DOCUMENT_MIB;) {
        buffer_append(&document->line, lines->line.labelled.data, lines->line.labelled.length);
        more = lines->line.too_long && lines_next(lines);
        lines->line.number -= more;
    }
    return buffer_text(&document->line);
}

static bool refuse(struct document *document, const char *fault) {
    json_object_put(document->root);
    document->root = NULL;
    document->fault = fault;
    return false;
}

bool document_parse(struct document *document, struct lines *lines) {
    refuse(document, NULL);
    if (!document->tokener && !(document->tokener = json_tokener_new_ex(DEEPEST))) out_of_memory();
    json_tokener_reset(document->tokener);
    json_tokener_set_flags(document->tokener, JSON_TOKENER_STRICT);
    document->offset = lines->line.offset;
    document->first_line = lines->line.number;
    size_t values = 0;
    do {
        struct text line = whole_line(document, lines);
        document->last = lines->line;
        if ((lines->line.next - document->offset) >> 20 >= LARGEST_DOCUMENT_MIB)
            return refuse(document, "a document is larger than 256 MiB; write JSON Lines, an object a line");
        if (memchr(line.data, 0, line.length)) return refuse(document, "a line holds NUL bytes");
        values += prepare_line(&document->prepared, line);
        document->root =
            json_tokener_parse_ex(document->tokener, document->prepared.data, (int)document->prepared.length);
        enum json_tokener_error error = json_tokener_get_error(document->tokener);
        if (error == json_tokener_continue) continue;
        if (error != json_tokener_success) return refuse(document, json_tokener_error_desc(error));
        return count_values(document->root) == values || refuse(document, "a key stands twice in one object");
    } while (lines_next(lines));
    return refuse(document, "it is cut short");
}

static json_object *child_of(json_object *value, struct text name) {
    uint64_t index;
    if (json_object_is_type(value, json_type_array))
        return text_to_count(name, &index) ? json_object_array_get_idx(value, index) : NULL;
    char key[LONGEST_KEY];
    json_object *child = NULL;
    if (name.length >= sizeof key) return NULL;
    *(char *)mempcpy(key, name.data, name.length) = '\0';
    json_object_object_get_ex(value, key, &child);
    return child;
}

json_object *json_at_path(json_object *root, const char *path) {
    struct text rest = text_of(path + (*path == '.'));
    while (root && rest.length) {
        json_object *whole = child_of(root, rest); /* a key may hold dots */
        if (whole) return whole;
        root = child_of(root, text_cut(&rest, '.'));
    }
    return root;
}

struct array_search {
    struct buffer *paths;
    json_object **first;
    const char *keys[DEEPEST];
    size_t count;
};

static void find_at_depth(struct array_search *search, json_object *value, size_t depth, size_t wanted) {
    if (depth < wanted && json_object_is_type(value, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC(value, member) {
            search->keys[depth] = member.key;
            find_at_depth(search, member.val, depth + 1, wanted);
        }
    } else if (depth == wanted && json_object_is_type(value, json_type_array) &&
               json_object_is_type(json_object_array_get_idx(value, 0), json_type_object)) {
        if (!search->count++) *search->first = value;
        for (size_t i = 0; i < depth; i++)
            buffer_printf(search->paths, "%s%s", i ? "." : search->count > 1 ? ", " : "", search->keys[i]);
    }
}

size_t json_find_arrays(json_object *root, struct buffer *paths, json_object **first) {
    enum { DEEPEST_SEARCHED = 8 };
    struct array_search search = {.paths = paths, .first = first};
    paths->length = 0;
    for (size_t depth = 1; depth <= DEEPEST_SEARCHED && !search.count; depth++)
        find_at_depth(&search, root, 0, depth);
    return search.count;
}

struct text json_cell(json_object *value) {
    if (!value) return text_of("");
    /* A NUL ends a cell, since no table can hold one. */
    return text_of(json_object_get_string(value));
}
