#include "common/base/text.h"

#include "common/base/at_most.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

size_t text_position(struct text text, char byte) {
    const char *found = text.length ? memchr(text.data, byte, text.length) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct text text_trim(struct text text) {
    while (text.length && is_space(text.data[0])) {
        text.data++;
        text.length--;
    }
    while (text.length && is_space(text.data[text.length - 1])) text.length--;
    return text;
}

void buffer_grow(struct buffer *buffer, size_t extra) {
    size_t needed = buffer->length + extra + 1;
    size_t capacity = needed > 2 * buffer->capacity ? needed + 64 : 2 * buffer->capacity;
    buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_append(struct buffer *buffer, const char *data, size_t length) {
    char *end = buffer_reserve(buffer, length);
    if (length) memcpy(end, data, length);
    end[length] = '\0';
    buffer->length += length;
}

void buffer_add(struct buffer *buffer, const char *string) {
    buffer_append(buffer, string, strlen(string));
}

void buffer_add_count(struct buffer *buffer, uint64_t count) {
    char digits[20];
    size_t start = sizeof digits;
    do digits[--start] = (char)('0' + count % 10);
    while (count /= 10);
    buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (length <= room) {
            buffer->length += length;
            return;
        }
        room = length;
    }
}

void strings_add(struct arena *arena, struct strings *list, const char *string) {
    *ARENA_PUSH(arena, list->items, list->count) = string;
}

void strings_add_all(struct arena *arena, struct strings *list, struct strings more) {
    for (size_t i = 0; i < more.count; i++) strings_add(arena, list, more.items[i]);
}

void strings_add_once(struct arena *arena, struct strings *list, const char *string) {
    if (strings_find(*list, string) < 0) strings_add(arena, list, string);
}

long strings_find(struct strings list, const char *string) {
    for (size_t i = 0; i < list.count; i++)
        if (same(list.items[i], string)) return (long)i;
    return -1;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings list) {
    if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_names);
}

struct strings strings_split(struct arena *arena, const char *string, char separator) {
    struct strings list = {0};
    for (;; string++) {
        const char *end = strchrnul(string, separator);
        strings_add(arena, &list, arena_copy(arena, string, (size_t)(end - string)));
        if (!*(string = end)) return list;
    }
}

const char *strings_join(struct arena *arena, struct strings list, const char *separator) {
    struct buffer joined = {.arena = arena};
    for (size_t i = 0; i < list.count; i++) {
        if (i) buffer_add(&joined, separator);
        buffer_add(&joined, list.items[i]);
    }
    return buffer_string(&joined);
}

enum { LONGEST_WORD = 63 };

/* Insertions, deletions, changes and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_WORD), b_length = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) cost[i][0] = i;
    for (size_t j = 0; j <= b_length; j++) cost[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = at_most(at_most(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = at_most(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *strings_nearest(struct strings list, const char *word) {
    const char *nearest = NULL;
    size_t best = (strlen(word) + 1) / 3 + 1;
    for (size_t i = 0; i < list.count; i++) {
        size_t distance = edit_distance(word, list.items[i]);
        if (distance < best) {
            best = distance;
            nearest = list.items[i];
        }
    }
    return nearest;
}
