#include "aggregate/select/path_tags.h"

int path_pattern_parse(struct arena *arena, const char *typed, struct path_pattern *pattern,
                       struct error *err) {
    while (!strncmp(typed, "./", 2) || *typed == '/') typed += 1 + (*typed == '.');
    *pattern = (struct path_pattern){.typed = typed, .depth = 1};
    for (const char *at = typed; *at; at++) {
        pattern->depth += *at == '/';
        if (*at != '{' && *at != '}') continue;
        size_t length = strcspn(at + 1, "{}/");
        if (*at == '}' || length == 0 || at[1 + length] != '}')
            return error_mistake(
                err, "--path-tags %s: each tag is a name in braces, as in '{host}/{job}.csv'", typed);
        const char *name = arena_copy(arena, at + 1, length);
        if (strings_find(pattern->names, name) >= 0)
            return error_mistake(err, "--path-tags %s: {%s} stands twice", typed, name);
        strings_add(arena, &pattern->names, name);
        at += length + 1;
        if (at[1] == '{')
            return error_mistake(err, "--path-tags %s: something must stand between two tags", typed);
    }
    return pattern->names.count
               ? 0
               : error_mistake(err, "--path-tags %s names no tag; try '{host}/{job}.csv'", typed);
}

/* As in matching shell patterns, only the last tag or * ever has to take more, so nothing is tried twice. */
static bool match(const char *pattern, const char *path, struct text *values) {
    const char *retry_pattern = NULL, *retry_path = NULL;
    struct text ignored, *open = &ignored;
    while (*pattern || *path) {
        if (*pattern == '{' || *pattern == '*') {
            bool is_tag = *pattern == '{';
            if (is_tag && (!*path || *path == '/')) return false;
            *(open = is_tag ? values++ : &ignored) = (struct text){path, is_tag};
            retry_pattern = pattern = (is_tag ? strchr(pattern, '}') : pattern) + 1;
            retry_path = path += is_tag;
        } else if (*pattern && *pattern == *path) {
            pattern++;
            path++;
        } else {
            if (!retry_path || !*retry_path || *retry_path == '/') return false;
            pattern = retry_pattern;
            path = ++retry_path;
            open->length++;
        }
    }
    return true;
}

bool path_pattern_match(const struct path_pattern *pattern, const char *path, struct text *values) {
    const char *start = path + strlen(path);
    for (size_t parts = 0; start > path && (start[-1] != '/' || ++parts < pattern->depth);) start--;
    if (!match(pattern->typed, start, values)) return false;
    for (size_t i = 0; i < pattern->names.count; i++)
        if (text_is(values[i], ".") || text_is(values[i], "..")) return false;
    return true;
}
