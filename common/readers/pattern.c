#include "common/readers/pattern.h"

#include <ctype.h>
#include <regex.h>

struct pattern {
    regex_t compiled;
    regmatch_t *matches;
    size_t groups;
    bool is_greedy;      /* it has .* or the like right before a group */
    bool runs_on;        /* and right after one */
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
    pattern->is_greedy = strstr(source, ".*(") || strstr(source, ".+(") || strstr(source, "[^0-9]*(") ||
                         strstr(source, "[^0-9]+(");
    pattern->runs_on = strstr(source, ").*") || strstr(source, ").+");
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

int patterns_add_tests(struct arena *arena, struct patterns *patterns, const char *key,
                       struct strings sources, struct error *err) {
    for (size_t i = 0; i < sources.count; i++)
        if (patterns_add(arena, patterns, key, sources.items[i], 0, err) < 0) return -1;
    return 0;
}

int patterns_add_named(struct arena *arena, struct patterns *patterns, const char *key, struct strings names,
                       struct strings sources, struct error *err) {
    if (sources.count != names.count) return error_mistake(err, "%s: each name needs a pattern", key);
    for (size_t i = 0; i < names.count; i++) {
        const char *own_key = arena_printf(arena, "%s.%s", key, names.items[i]);
        if (patterns_add(arena, patterns, own_key, sources.items[i], 1, err) < 0) return -1;
    }
    return 0;
}

void patterns_free(struct patterns *patterns) {
    while (patterns->count) regfree(&patterns->items[--patterns->count]->compiled);
}

static bool matches_copy(struct pattern *pattern) {
    return regexec(&pattern->compiled, pattern->line.data, pattern->groups ? pattern->groups + 1 : 0,
                   pattern->matches, 0) == 0;
}

static bool holds_literal(const struct pattern *pattern, struct text line) {
    return !pattern->literal.length ||
           memmem(line.data, line.length, pattern->literal.data, pattern->literal.length);
}

bool pattern_matches(struct pattern *pattern, struct text line) {
    if (!holds_literal(pattern, line)) return false;
    pattern->line.length = 0;
    buffer_append(&pattern->line, line.data, line.length);
    char *copy = pattern->line.data;
    for (char *zero = copy; (zero += strlen(zero)) < copy + line.length;) *zero = ' ';
    return matches_copy(pattern);
}

bool pattern_matches_line(struct pattern *pattern, const struct clean_line *line, struct text *matched) {
    *matched = line->text;
    if (pattern_matches(pattern, line->text)) return true;
    if (!line_has_label(line)) return false;
    *matched = line->labelled;
    return pattern_matches(pattern, line->labelled);
}

bool patterns_match_line(const struct patterns *patterns, const struct clean_line *line) {
    struct text matched;
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_matches_line(patterns->items[i], line, &matched)) return true;
    return false;
}

struct text pattern_group(const struct pattern *pattern, struct text line, size_t group) {
    regmatch_t match = pattern->matches[group + 1];
    if (match.rm_so < 0) return text_of("");
    return (struct text){line.data + match.rm_so, (size_t)(match.rm_eo - match.rm_so)};
}

static char byte_at(struct text line, long position) {
    if (position < 0 || (size_t)position >= line.length) return ' ';
    return line.data[position];
}

static bool digit_at(struct text line, long position) {
    return isdigit((unsigned char)byte_at(line, position));
}

static bool follows_point(struct text line, long position) {
    while (digit_at(line, position - 1)) position--;
    return byte_at(line, position - 1) == '.';
}

/* Fortran leaves out the letter of an exponent with three digits, as in 0.1234-100. */
static bool is_bare_exponent(struct text line, long start) {
    char sign = byte_at(line, start);
    return (sign == '-' || sign == '+') && digit_at(line, start - 1) && follows_point(line, start) &&
           digit_at(line, start + 1) && digit_at(line, start + 2) && digit_at(line, start + 3) &&
           !digit_at(line, start + 4) && byte_at(line, start + 4) != '.';
}

/* The length of an exponent, such as e-05 or Fortran's D+03, that starts here behind a digit and ends its
 * word; else 0. */
static long exponent_at(struct text line, long start) {
    int letter = tolower((unsigned char)byte_at(line, start));
    if ((letter != 'e' && letter != 'd') || !digit_at(line, start - 1)) return 0;
    long digits = start + 1 + (byte_at(line, start + 1) == '-' || byte_at(line, start + 1) == '+'),
         end = digits;
    while (digit_at(line, end)) end++;
    bool is_signed = digits > start + 1;
    return end > digits && (is_signed || (letter == 'e' && !isalpha((unsigned char)byte_at(line, end))))
               ? end - start
               : 0;
}

/* The length of a mark that stands here inside a number, as in 1.5, 12,75, 1:30, 1m30 and a locale's 12 345;
 * else 0. */
static long mark_at(struct text line, long position) {
    static const char *const marks[] = {".", ",", ":", "'", "m", "h", "\xc2\xa0", "\xe2\x80\xaf"};
    if (!digit_at(line, position - 1)) return 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct text rest = {line.data + position, line.length - (size_t)position};
        long length = (long)strlen(marks[i]);
        if (text_skip(&rest, marks[i]) && digit_at(line, position + length))
            return *marks[i] == ',' && follows_point(line, position) ? 0 : length;
    }
    return 0;
}

static bool follows_mark(struct text line, long position) {
    enum { LONGEST_MARK = 3 };
    for (long length = 1; length <= LONGEST_MARK; length++)
        if (mark_at(line, position - length) == length) return true;
    return false;
}

static bool is_whole_before(struct text line, long start) {
    bool after_minus = byte_at(line, start - 1) == '-' && strchr(" \t=:(", byte_at(line, start - 2));
    bool after_point = byte_at(line, start - 1) == '.' && strchr(" \t=:(-", byte_at(line, start - 2));
    after_minus |= start >= 3 && memcmp(line.data + start - 3, "\xe2\x88\x92", 3) == 0; /* U+2212 */
    return !after_minus && !after_point && !follows_mark(line, start) && !exponent_at(line, start - 1) &&
           !exponent_at(line, start - 2);
}

/* What the pattern itself has matched beside a group was put there on purpose, except that a greedy .* takes
 * a number's first digits. */
bool pattern_cuts_number(const struct pattern *pattern, struct text line) {
    const regmatch_t *whole = pattern->matches;
    for (const regmatch_t *group = whole + 1; group <= whole + pattern->groups; group++) {
        if (group->rm_so == group->rm_eo) continue;
        bool ends_match =
            group->rm_eo == whole->rm_eo || (pattern->runs_on && group == whole + pattern->groups);
        bool leaves_digits = digit_at(line, group->rm_eo - 1) && digit_at(line, group->rm_eo);
        bool leaves_hex = byte_at(line, group->rm_so) == '0' && group->rm_eo == group->rm_so + 1 &&
                          byte_at(line, group->rm_eo) == 'x' &&
                          isxdigit((unsigned char)byte_at(line, group->rm_eo + 1));
        if (ends_match && (exponent_at(line, group->rm_eo) || is_bare_exponent(line, group->rm_eo) ||
                           mark_at(line, group->rm_eo) || leaves_digits || leaves_hex))
            return true;
        if (group->rm_so == whole->rm_so && exponent_at(line, group->rm_so - 1)) return true;
        if (!digit_at(line, group->rm_so)) continue;
        if (group->rm_so == whole->rm_so && !is_whole_before(line, group->rm_so)) return true;
        bool follows_group = group > whole + 1 && group[-1].rm_eo == group->rm_so;
        if (pattern->is_greedy && !follows_group &&
            (digit_at(line, group->rm_so - 1) || !is_whole_before(line, group->rm_so)))
            return true;
    }
    return false;
}

static bool starts_value(struct text line, long position) {
    return strchr(" \t=:(,", byte_at(line, position - 1));
}

/* The length of what stands here for a number that could not be printed, as nan does; else 0. */
static long non_number_at(struct text line, long start) {
    static const char *const words[] = {"nan", "NaN", "NAN", "inf", "Inf", "INF", "Infinity"};
    if (!strchr("-nNiI", line.data[start]) || !starts_value(line, start)) return 0;
    long sign = line.data[start] == '-';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct text rest = {line.data + start + sign, line.length - (size_t)(start + sign)};
        long length = sign + (long)strlen(words[i]);
        if (text_skip(&rest, words[i]) && !isalnum((unsigned char)byte_at(line, start + length)))
            return length;
    }
    return 0;
}

bool pattern_misses_number(struct pattern *pattern, struct text line) {
    long kept = 0;
    if (!holds_literal(pattern, line)) return false;
    pattern->line.length = 0;
    for (long i = 0; i < (long)line.length; i++) {
        long word = non_number_at(line, i);
        bool is_sign = line.data[i] == '-' && starts_value(line, i) && digit_at(line, i + 1);
        long length = digit_at(line, i - 1) ? exponent_at(line, i) : is_sign ? 1 : word;
        if (!length) continue;
        buffer_append(&pattern->line, line.data + kept, (size_t)(i - kept));
        if (word) buffer_add(&pattern->line, "0.0");
        kept = i + length;
        i = kept - 1;
    }
    if (kept) buffer_append(&pattern->line, line.data + kept, line.length - (size_t)kept);
    return kept && matches_copy(pattern);
}
