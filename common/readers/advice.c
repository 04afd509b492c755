#include "common/readers/advice.h"

#include "common/table/number.h"

#include <ctype.h>
#include <stdio.h>

enum { LONGEST_PATTERN = 240, SHORT_START = 24, LONGEST_NAME = 24 };

static void add(struct advice *advice, const char *words) {
    size_t length = strlen(advice->text);
    snprintf(advice->text + length, sizeof advice->text - length, "%s", words);
}

static void add_literal(struct advice *advice, struct text text) {
    for (size_t i = 0; i < text.length && strlen(advice->text) < LONGEST_PATTERN; i++) {
        char c = text.data[i];
        bool has_tab = false;
        size_t end = i;
        for (; end < text.length && isblank((unsigned char)text.data[end]); end++)
            has_tab |= text.data[end] == '\t';
        if (end > i) {
            add(advice, has_tab ? "[[:blank:]]+" : " +");
            i = end - 1;
        } else if ((unsigned char)c < ' ' || strchr("\"'\\^", c)) {
            add(advice, ".");
        } else {
            add(advice, strchr(".[()*+?{|$", c) ? (char[]){'[', c, ']', '\0'} : (char[]){c, '\0'});
        }
    }
}

static struct advice start_of(struct text line) {
    struct advice advice = {"^"};
    if (line.length && isblank((unsigned char)line.data[0])) add(&advice, "[[:blank:]]*");
    return advice;
}

struct advice pattern_for_line(struct text line) {
    struct advice advice = start_of(line);
    struct text words = text_trim(line);
    add_literal(&advice, words);
    bool is_padded = words.data + words.length < line.data + line.length;
    if (strlen(advice.text) < LONGEST_PATTERN) add(&advice, is_padded ? "[[:blank:]]*$" : "$");
    return advice;
}

struct advice pattern_for_start(struct text line) {
    struct advice advice = start_of(line);
    struct text words = text_trim(line);
    size_t length = 0;
    for (size_t shown = 0; length < words.length; length++) {
        if (shown >= SHORT_START && strchr(" \t,;|", words.data[length])) break;
        shown += !isblank((unsigned char)words.data[length]);
    }
    add_literal(&advice, (struct text){words.data, length});
    return advice;
}

struct advice pattern_for_kind(struct text line) {
    struct text words = text_trim(line);
    size_t length = 0;
    while (length < words.length && !is_digit(words.data[length])) length++;
    while (length && strchr(" \t-+.", words.data[length - 1])) length--;
    struct advice advice = start_of(line);
    /* A short start could be that of rows too. */
    bool is_enough = length > 2 && length < words.length && !isalnum((unsigned char)words.data[length]);
    is_enough |= length > 2 && strchr(",;|=:", words.data[length - 1]);
    if (!is_enough) return pattern_for_line(line);
    add_literal(&advice, (struct text){words.data, length});
    return advice;
}

/* The whole words with which all start. */
static struct text shared_start(struct strings titles) {
    struct text start = text_of(titles.items[0]);
    for (size_t i = 1; i < titles.count; i++) {
        size_t length = 0;
        while (length < start.length && titles.items[i][length] == start.data[length]) length++;
        start.length = length;
    }
    while (start.length &&
           (isalnum((unsigned char)start.data[start.length - 1]) || start.data[start.length - 1] == '.'))
        start.length--;
    return start;
}

/* The whole words with which all end, and the blank before them. */
static struct text shared_end(struct strings titles) {
    const char *end = titles.items[0];
    for (size_t i = 1; i < titles.count; i++) {
        size_t length = strlen(titles.items[i]);
        while (strlen(end) > length || !same(end, titles.items[i] + length - strlen(end))) end++;
    }
    return text_of(end + strcspn(end, " "));
}

/* Titles that differ only in their numbers share an item. */
static void add_list(struct advice *advice, struct strings titles) {
    for (size_t i = 0; i < titles.count; i++) {
        struct advice item = {""};
        for (const char *at = titles.items[i]; *at; at += strspn(at, "0123456789")) {
            size_t length = strcspn(at, "0123456789");
            add_literal(&item, (struct text){at, length});
            at += length;
            if (*at) add(&item, "[0-9]+");
        }
        add(&item, "|");
        if (!strstr(advice->text, item.text)) add(advice, item.text);
    }
    advice->text[strlen(advice->text) - 1] = ')';
}

struct advice pattern_for_titles(struct strings titles, enum title_mark mark) {
    struct advice advice = {""};
    char frame = *titles.items[0];
    if (mark == BY_FRAME && frame && strchr("|=*#", frame) &&
        titles.items[0][strlen(titles.items[0]) - 1] == frame) {
        snprintf(advice.text, sizeof advice.text, "^ *[%c]+ *([^%c]*[^%c ]) *[%c]+ *$", frame, frame, frame,
                 frame);
    } else if (mark == BY_START && shared_start(titles).length) {
        if (!isalpha((unsigned char)*titles.items[0])) add(&advice, "^ *");
        add_literal(&advice, shared_start(titles));
        add(&advice, "(.+)");
    } else if (mark == BY_END && shared_end(titles).length) {
        add(&advice, "^ *(.*[^ ])");
        add_literal(&advice, shared_end(titles));
    } else if (mark == BY_LIST) {
        add(&advice, "(");
        add_list(&advice, titles);
    }
    return strlen(advice.text) < LONGEST_PATTERN ? advice : (struct advice){""};
}

const char *name_for_context(struct arena *arena, const char *pattern, struct strings taken) {
    /* Lua's own words, and the names of tags that titles often have. */
    struct strings reserved = STRINGS("and", "break", "else", "end", "false", "for", "function", "local",
                                      "not", "repeat", "return", "then", "true", "until", "while", "blank",
                                      "nodes", "tasks", "gpus", "gpu", "host", "label", "source");
    const char *end = strstr(pattern, "(.+)");
    while (end && end > pattern && !isalpha((unsigned char)end[-1])) end--;
    const char *start = end;
    while (start && start > pattern && isalpha((unsigned char)start[-1])) start--;
    char *name = arena_copy(arena, start ? start : "", (size_t)(end - start));
    for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
    bool is_fit = end - start > 2 && end - start < LONGEST_NAME && strings_find(reserved, name) < 0;
    const char *chosen = is_fit ? name : "title";
    for (size_t i = 1; strings_find(taken, chosen) >= 0; i++)
        chosen = i == 1 ? "title" : arena_printf(arena, "title_%zu", i);
    return chosen;
}

struct advice advise_layout(const struct reader_setup *setup, const char *key, const char *value) {
    struct advice advice;
    snprintf(advice.text, sizeof advice.text,
             setup->is_point ? "layout = { %s = \"%.250s\" }" : "--%s '%.250s'", key, value);
    return advice;
}

/* A user's own pattern may have any character. */
static void add_lua_string(struct buffer *words, const char *string) {
    buffer_add(words, "\"");
    for (const char *at = string; *at; at++) buffer_printf(words, strchr("\"\\", *at) ? "\\%c" : "%c", *at);
    buffer_add(words, "\"");
}

static void add_comma(struct buffer *words) {
    buffer_add(words, words->data[words->length - 1] == '{' ? " " : ", ");
}

static void add_lua_key(struct buffer *words, const char *key, struct strings values) {
    if (!values.count || !is_set(values.items[0])) return;
    bool is_list = values.count > 1 || same(key, "columns");
    add_comma(words);
    buffer_printf(words, "%s = %s", key, is_list ? "{" : "");
    for (size_t i = 0; i < values.count; i++) {
        if (is_list) add_comma(words);
        add_lua_string(words, values.items[i]);
    }
    if (is_list) buffer_add(words, " }");
}

static bool differs(const char *own, const char *wanted) {
    return is_set(wanted) && !(own && same(own, wanted));
}

static bool has_layout(const struct reading *reading) {
    return is_set(reading->layout_start) || is_set(reading->layout_stop) ||
           is_set(reading->layout_separator) || is_set(reading->layout_decimal) ||
           reading->layout_skip.count || reading->layout_columns.count;
}

/* These two return true if the advice replaces something that the user has written. */
static bool advise_keys(struct buffer *words, const struct reading *own, const struct reading *wanted) {
    bool adds_layout = differs(own->layout_start, wanted->layout_start) ||
                       differs(own->layout_stop, wanted->layout_stop) ||
                       differs(own->layout_separator, wanted->layout_separator) ||
                       wanted->layout_skip.count > own->layout_skip.count ||
                       wanted->layout_columns.count > own->layout_columns.count;
    bool replaces = adds_layout && has_layout(own);
    if (adds_layout) {
        buffer_add(words, "layout = {");
        add_lua_key(words, "start", STRINGS(wanted->layout_start));
        add_lua_key(words, "stop", STRINGS(wanted->layout_stop));
        add_lua_key(words, "separator", STRINGS(wanted->layout_separator));
        add_lua_key(words, "decimal", STRINGS(wanted->layout_decimal));
        add_lua_key(words, "columns", wanted->layout_columns);
        add_lua_key(words, "skip", wanted->layout_skip);
        buffer_add(words, " }");
    }
    if (wanted->context_names.count == own->context_names.count) return replaces;
    buffer_add(words, adds_layout ? ", context = {" : "context = {");
    for (size_t i = 0; i < wanted->context_names.count; i++)
        add_lua_key(words, wanted->context_names.items[i], STRINGS(wanted->context_patterns.items[i]));
    buffer_add(words, " }");
    return replaces || own->context_names.count;
}

static bool advise_options(struct buffer *words, const struct reading *own, const struct reading *wanted) {
    if (differs(own->layout_start, wanted->layout_start))
        buffer_printf(words, "--start '%s' ", wanted->layout_start);
    if (differs(own->layout_stop, wanted->layout_stop))
        buffer_printf(words, "--stop '%s' ", wanted->layout_stop);
    if (differs(own->layout_separator, wanted->layout_separator))
        buffer_printf(words, "--separator '%s' ", wanted->layout_separator);
    for (size_t i = own->layout_columns.count; i < wanted->layout_columns.count; i++)
        buffer_printf(words, "%s%s%c", i ? "" : "--columns ", wanted->layout_columns.items[i],
                      i + 1 < wanted->layout_columns.count ? ',' : ' ');
    for (size_t i = own->layout_skip.count; i < wanted->layout_skip.count; i++)
        buffer_printf(words, "--skip '%s' ", wanted->layout_skip.items[i]);
    for (size_t i = own->context_names.count; i < wanted->context_names.count; i++)
        buffer_printf(words, "--context '%s=%s' ", wanted->context_names.items[i],
                      wanted->context_patterns.items[i]);
    words->data[--words->length] = '\0';
    return (is_set(own->layout_start) && differs(own->layout_start, wanted->layout_start)) ||
           (is_set(own->layout_stop) && differs(own->layout_stop, wanted->layout_stop));
}

void advise_reading(struct buffer *words, const struct reader_setup *setup, const struct reading *wanted) {
    if ((setup->is_point ? advise_keys : advise_options)(words, setup->reading, wanted))
        buffer_add(words, " in place of the old");
}

void advise_skip(struct buffer *words, const struct reader_setup *setup, const char *pattern) {
    struct arena scratch = {0};
    struct reading wanted = *setup->reading;
    wanted.layout_skip = (struct strings){0};
    strings_add_all(&scratch, &wanted.layout_skip, setup->reading->layout_skip);
    strings_add(&scratch, &wanted.layout_skip, pattern);
    advise_reading(words, setup, &wanted);
    arena_free(&scratch);
}
