#include "common/store/pattern.h"

#include <regex.h>

struct pattern {
    regex_t compiled;
    regmatch_t *matches;
    size_t groups;
    struct text literal; /* every match holds it, and looking for it costs far less than regexec */
    struct buffer line;
};

static struct text leading_literal(const char *source) {
    if (strchr(source, '|')) return text_of("");
    source += *source == '^';
    size_t length = strcspn(source, "\\.[]()*+?{}^$");
    bool last_is_optional = length && source[length] && strchr("*?{+", source[length]);
    return (struct text){source, length - last_is_optional};
}

int patterns_add(struct arena *arena, struct patterns *patterns, const char *key, const char *source,
                 size_t groups, struct error *err) {
    struct pattern *pattern = ARENA_NEW(arena, struct pattern, 1);
    int code = regcomp(&pattern->compiled, source, REG_EXTENDED | (groups ? 0 : REG_NOSUB));
    if (code) {
        char cause[200];
        regerror(code, &pattern->compiled, cause, sizeof cause);
        return error_mistake(err, "%s: \"%s\" is not a POSIX extended pattern: %s", key, source, cause);
    }
    *ARENA_PUSH(arena, patterns->items, patterns->count) = pattern;
    pattern->matches = ARENA_NEW(arena, regmatch_t, groups + 1);
    pattern->groups = groups;
    pattern->literal = leading_literal(source);
    pattern->line.arena = arena;
    size_t found = pattern->compiled.re_nsub;
    /* One value may have groups inside or after its own, as in ([0-9.]+(e[-+][0-9]+)?). */
    if (groups && found != groups && !(groups == 1 && found > 1 && !same(key, "extract.pattern")))
        return error_mistake(err,
                             "%s: \"%s\" has %zu group%s in parentheses, and needs %zu, one for each column",
                             key, source, found, plural(found), groups);
    return 0;
}

void patterns_free(struct patterns *patterns) {
    while (patterns->count) regfree(&patterns->items[--patterns->count]->compiled);
}

bool pattern_matches(struct pattern *pattern, struct text line) {
    if (pattern->literal.length &&
        !memmem(line.data, line.length, pattern->literal.data, pattern->literal.length))
        return false;
    pattern->line.length = 0;
    buffer_append(&pattern->line, line.data, line.length);
    char *copy = pattern->line.data;
    for (char *zero = copy; (zero += strlen(zero)) < copy + line.length;) *zero = ' ';
    return regexec(&pattern->compiled, copy, pattern->groups ? pattern->groups + 1 : 0, pattern->matches,
                   0) == 0;
}

struct text pattern_group(const struct pattern *pattern, struct text line, size_t group) {
    regmatch_t match = pattern->matches[group + 1];
    if (match.rm_so < 0) return text_of("");
    return (struct text){line.data + match.rm_so, (size_t)(match.rm_eo - match.rm_so)};
}
