#include "common/readers/advice.h"

#include "common/table/number.h"

#include <ctype.h>
#include <stdio.h>

enum { LONGEST_PATTERN = 150, LONGEST_NAME = 24, MOST_NAMED = 40 };

static void add(struct advice *advice, const char *words) {
    size_t length = strlen(advice->text);
    snprintf(advice->text + length, sizeof advice->text - length, "%s", words);
}

/* It has no quote and no backslash, so that Lua and the shell both take it as it is. */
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
    add_literal(&advice, text_trim(line));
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
    add_literal(&advice, (struct text){words.data, is_enough ? length : words.length});
    if (!is_enough && strlen(advice.text) < LONGEST_PATTERN) add(&advice, " *$");
    return advice;
}

struct advice advise_layout(const struct reader_setup *setup, const char *key, const char *value) {
    struct advice advice;
    snprintf(advice.text, sizeof advice.text,
             setup->is_point ? "layout = { %s = \"%.250s\" }" : "--%s '%.250s'", key, value);
    return advice;
}

struct advice advise_columns(const struct reader_setup *setup, size_t count) {
    struct advice advice = {""};
    add(&advice, setup->is_point ? "layout = { columns = { " : "--columns ");
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, setup->is_point ? "\"c%zu\"" : "c%zu", i + 1);
        if (i) add(&advice, setup->is_point ? ", " : ",");
        add(&advice, name);
    }
    if (setup->is_point) add(&advice, " } }");
    return advice;
}

/* The whole words with which both end, and the blank before them. */
static struct text shared_ending(struct text a, struct text b) {
    size_t length = 0;
    while (length < a.length && length < b.length &&
           a.data[a.length - 1 - length] == b.data[b.length - 1 - length])
        length++;
    while (length && a.data[a.length - length] != ' ') length--;
    return (struct text){a.data + a.length - length, length};
}

struct advice advise_context(const struct reader_setup *setup, struct text title, struct text other) {
    title = text_trim(title);
    other = text_trim(other);
    size_t shared = 0;
    while (shared < title.length && shared < other.length && title.data[shared] == other.data[shared])
        shared++;
    while (shared && (isalnum((unsigned char)title.data[shared - 1]) || title.data[shared - 1] == '.'))
        shared--;
    size_t name_end = shared;
    while (name_end && !isalpha((unsigned char)title.data[name_end - 1])) name_end--;
    size_t name_start = name_end;
    while (name_start && isalpha((unsigned char)title.data[name_start - 1])) name_start--;
    char name[LONGEST_NAME] = "title";
    if (name_end) snprintf(name, sizeof name, "%.*s", (int)(name_end - name_start), title.data + name_start);
    for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);

    struct advice pattern = {""};
    if (name_end) {
        add_literal(&pattern, (struct text){title.data, shared});
        add(&pattern, "(.+)");
    } else if (shared_ending(title, other).length) {
        add(&pattern, "^ *(.*[^ ])");
        add_literal(&pattern, shared_ending(title, other));
    } else {
        add(&pattern, "(");
        add_literal(&pattern,
                    (struct text){title.data, title.length < MOST_NAMED ? title.length : MOST_NAMED});
        add(&pattern, "|");
        add_literal(&pattern,
                    (struct text){other.data, other.length < MOST_NAMED ? other.length : MOST_NAMED});
        add(&pattern, ")");
    }
    struct advice advice;
    snprintf(advice.text, sizeof advice.text,
             setup->is_point ? "context = { %s = \"%.250s\" }" : "--context '%s=%.250s'", name, pattern.text);
    return advice;
}
