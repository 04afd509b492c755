#include "common/readers/json/skeleton.h"

#include "common/table/number.h"

static bool is_punctuation(char c) {
    return c == '{' || c == '}' || c == '[' || c == ']' || c == ',' || c == ':' || (unsigned char)c <= ' ';
}

bool json_next_value(struct text *rest, struct text *value) {
    const char *at = rest->data, *end = at + rest->length;
    for (;;) {
        while (at < end && is_punctuation(*at)) at++;
        if (at == end) return false;
        const char *start = at++;
        if (*start == '"') {
            while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
            at += at < end;
        } else {
            while (at < end && !is_punctuation(*at)) at++;
        }
        const char *after = at;
        while (after < end && (unsigned char)*after <= ' ') after++;
        if (after < end && *after == ':') continue;
        *value = (struct text){start, (size_t)(at - start)};
        *rest = (struct text){at, (size_t)(end - at)};
        return true;
    }
}

static void add_bone(struct skeleton *skeleton, const char *from, const char *to, uint32_t column) {
    struct bone bone = {
        .start = (uint32_t)skeleton->between.length, .length = (uint32_t)(to - from), .column = column};
    buffer_append(&skeleton->between, from, bone.length);
    buffer_append(&skeleton->bones, (const char *)&bone, sizeof bone);
}

void skeleton_make(struct skeleton *skeleton, struct text line, const uint32_t *columns, size_t count) {
    skeleton->between.length = skeleton->bones.length = skeleton->count = 0;
    const char *from = line.data;
    for (struct text value; skeleton->count < count && json_next_value(&line, &value); from = line.data)
        add_bone(skeleton, from, value.data, columns[skeleton->count++]);
    add_bone(skeleton, from, line.data + line.length, 0);
    buffer_reserve(&skeleton->between, sizeof(uint64_t));
}

static inline uint64_t load_eight(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* Both may be read up to eight bytes past their ends. `length` is not 0. */
static inline bool same_bytes(const char *a, const char *b, size_t length) {
    for (; length > 8; length -= 8, a += 8, b += 8)
        if (load_eight(a) != load_eight(b)) return false;
    return (load_eight(a) ^ load_eight(b)) << (64 - 8 * length) == 0;
}

static const uint64_t ONES = 0x0101010101010101;

static inline const char *past_digits(const char *at) {
    for (;; at += 8) {
        uint64_t digits = load_eight(at) ^ ONES * '0';
        uint64_t others = (((digits & ONES * 0x7f) + ONES * (0x80 - 10)) | digits) & ONES * 0x80;
        if (others) return at + __builtin_ctzll(others) / 8;
    }
}

/* NULL unless it is a number by JSON's grammar. */
static inline const char *past_number(const char *at) {
    at += *at == '-';
    const char *end = past_digits(at);
    if (end == at || (*at == '0' && end > at + 1)) return NULL;
    if (*end == '.') {
        at = end + 1;
        if ((end = past_digits(at)) == at) return NULL;
    }
    if ((*end | 0x20) != 'e') return end;
    at = end + 1 + (end[1] == '+' || end[1] == '-');
    end = past_digits(at);
    return end == at ? NULL : end;
}

/* The closing quote, or NULL for a string with an escape. The view ends in a newline, which stops this. */
static inline const char *end_of_string(const char *at, struct table_row *row) {
    row->needs_care |= *at == ' ';
    for (;; at++) {
        unsigned char c = (unsigned char)*at;
        if (c > ',' && c != '\\') continue;
        if (c == '"') break;
        if (c < ' ' || c == '\\') return NULL;
        row->commas += c == ',';
    }
    row->needs_care |= at[-1] == ' ';
    return at;
}

static inline const char *take_value(const char *at, struct text *cell, struct table_row *row) {
    const char *end;
    if (*at == '"') {
        if (!(end = end_of_string(at + 1, row))) return NULL;
        *cell = (struct text){at + 1, (size_t)(end - at - 1)};
        return end + 1;
    }
    if (*at <= '9') {
        end = past_number(at);
    } else if (same_bytes(at, "null\0\0\0", 4)) {
        *cell = (struct text){at, 0};
        return at + 4;
    } else {
        end = same_bytes(at, "true\0\0\0", 4) ? at + 4 : same_bytes(at, "false\0\0", 5) ? at + 5 : NULL;
    }
    if (end) *cell = (struct text){at, (size_t)(end - at)};
    return end;
}

bool skeleton_match(const struct skeleton *skeleton, struct text view, struct text *cells,
                    struct table_row *row) {
    const struct bone *bone = (const struct bone *)skeleton->bones.data, *last = bone + skeleton->count;
    const char *at = view.data, *end = at + view.length;
    *row = (struct table_row){.cells = cells, .lines = 1};
    for (;; bone++) {
        if (bone->length == 0 || bone->length >= (size_t)(end - at) ||
            !same_bytes(at, skeleton->between.data + bone->start, bone->length))
            return false;
        at += bone->length;
        if (bone == last) break;
        if (!(at = take_value(at, &cells[bone->column], row))) return false;
    }
    at += *at == '\r';
    row->length = (uint32_t)(at + 1 - view.data);
    return at < end && *at == '\n';
}
