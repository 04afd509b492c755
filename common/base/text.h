/* text.h: borrowed runs of bytes, growing buffers, and lists of strings. */
#ifndef QSWEEP_BASE_TEXT_H
#define QSWEEP_BASE_TEXT_H

#include "common/base/arena.h"

#include <stdint.h>
#include <string.h>

/* Not NUL-terminated, unless its maker says so. */
struct text {
    const char *data;
    size_t length;
};
/* The two arguments of "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).data

static inline struct text text_of(const char *string) {
    return (struct text){string, strlen(string)};
}
static inline bool text_equal(struct text a, struct text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}
static inline bool text_is(struct text text, const char *string) {
    size_t length = strlen(string); /* the compiler knows a literal's, and then needs no call of memcmp */
    return text.length == length && (length == 0 || memcmp(text.data, string, length) == 0);
}
static inline bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}
static inline char *text_string(struct arena *arena, struct text text) {
    return arena_copy(arena, text.data, text.length);
}
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Where the first such byte is; the length if there is none. */
size_t text_position(struct text text, char byte);
/* Returns what stands before `separator`, or all, and moves `rest` past it. */
static inline struct text text_cut(struct text *rest, char separator) {
    enum { SHORT = 8 }; /* most fields end sooner than a call of memchr would */
    struct text head = {rest->data, 0};
    while (head.length < rest->length && head.length < SHORT && head.data[head.length] != separator)
        head.length++;
    if (head.length == SHORT) head.length = text_position(*rest, separator);
    size_t taken = head.length + (head.length < rest->length);
    if (taken) *rest = (struct text){rest->data + taken, rest->length - taken};
    return head;
}
/* Moves `text` past `prefix` if it starts with it. */
static inline bool text_skip(struct text *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->data, prefix, length) != 0) return false;
    *text = (struct text){text->data + length, text->length - length};
    return true;
}
struct text text_trim(struct text text);
/* How many digits start `text`, with their value; 0 if there are more than 19. */
static inline size_t text_leading_count(struct text text, uint64_t *value) {
    size_t length = 0;
    *value = 0;
    for (unsigned digit; length < text.length && (digit = (unsigned)(text.data[length] - '0')) <= 9; length++)
        *value = *value * 10 + digit;
    return length > 19 ? 0 : length;
}
/* True if `text` is 1 to 19 digits and nothing else. */
static inline bool text_to_count(struct text text, uint64_t *count) {
    uint64_t value;
    if (text.length == 0 || text_leading_count(text, &value) != text.length) return false;
    *count = value;
    return true;
}
/* text_cut and text_to_count, in one pass. */
static inline bool text_cut_count(struct text *rest, char separator, uint64_t *count) {
    uint64_t value;
    size_t length = text_leading_count(*rest, &value);
    bool has_more = length < rest->length;
    if (length == 0 || (has_more && rest->data[length] != separator)) {
        text_cut(rest, separator);
        return false;
    }
    *rest = (struct text){rest->data + length + has_more, rest->length - length - has_more};
    *count = value;
    return true;
}

/* Starts as {arena}. After the first append, `data` ends in a NUL. */
struct buffer {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
/* Makes room for `extra` more bytes and a NUL, and points to where they go. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra) {
    if (buffer->length + extra >= buffer->capacity) buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}
void buffer_append(struct buffer *buffer, const char *data, size_t length);
void buffer_add(struct buffer *buffer, const char *string);
void buffer_add_count(struct buffer *buffer, uint64_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

static inline const char *buffer_string(const struct buffer *buffer) {
    return buffer->length ? buffer->data : "";
}
static inline struct text buffer_text(const struct buffer *buffer) {
    return (struct text){buffer_string(buffer), buffer->length};
}

/* Starts zeroed. */
struct strings {
    const char **items;
    size_t count;
};

#define STRINGS(...)                                                                                         \
    ((struct strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

/* Borrows `string`. */
void strings_add(struct arena *arena, struct strings *list, const char *string);
/* The same, unless the list has it. */
void strings_add_once(struct arena *arena, struct strings *list, const char *string);
/* Adds each of `more`, even one that the list has. */
void strings_add_all(struct arena *arena, struct strings *list, struct strings more);
/* The position of `string`, or -1. */
long strings_find(struct strings list, const char *string);
/* In byte order. */
void strings_sort(struct strings list);
struct strings strings_split(struct arena *arena, const char *string, char separator);
const char *strings_join(struct arena *arena, struct strings list, const char *separator);
/* The item that `word` is most likely a misspelling of, or NULL. */
const char *strings_nearest(struct strings list, const char *word);

#endif
