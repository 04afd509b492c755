#include "common/readers/formula.h"

#include <ctype.h>

enum { LONGEST_EXPRESSION = 2000, MOST_INPUTS = 100 };

struct translation {
    struct arena *arena;
    const char *at;
    struct buffer lua;
    struct strings inputs;
};

static bool starts_name(char c) {
    return isalpha((unsigned char)c) || c == '_';
}

static const char *past_name(const char *at) {
    while (starts_name(*at) || isdigit((unsigned char)*at)) at++;
    return at;
}

static const char *past_blanks(const char *at) {
    return at + strspn(at, " \t");
}

/* NULL if it is not closed. */
static const char *past_string(const char *at) {
    char quote = *at++;
    for (; *at && *at != quote; at++) at += *at == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

static void copy_until(struct translation *translation, const char *end) {
    buffer_append(&translation->lua, translation->at, (size_t)(end - translation->at));
    translation->at = end;
}

static void add_input(struct translation *translation, const char *from, const char *to, const char *end) {
    struct buffer name = {.arena = translation->arena};
    for (; from < to; from++) {
        from += *from == '\\';
        buffer_append(&name, from, 1);
    }
    strings_add_once(translation->arena, &translation->inputs, buffer_string(&name));
    buffer_printf(&translation->lua, " v%ld ", strings_find(translation->inputs, buffer_string(&name)));
    translation->at = end;
}

/* Returns what is wrong, or NULL. */
static const char *translate_name(struct translation *translation) {
    static const char *kept[] = {"and", "or", "not", "true", "false", "nil"};
    const char *start = translation->at, *end = past_name(start), *after = past_blanks(end);
    const char *word = arena_copy(translation->arena, start, (size_t)(end - start));
    bool is_field = after[0] == '=' && after[1] != '=';
    if (strings_find((struct strings){kept, COUNT_OF(kept)}, word) >= 0 || is_field) {
        copy_until(translation, end);
        return NULL;
    }
    if (same(word, "row") && *after == '[') {
        const char *open = past_blanks(after + 1),
                   *close = *open == '"' || *open == '\'' ? past_string(open) : NULL;
        if (!close || *past_blanks(close) != ']') return "write a column as row[\"name\"]";
        add_input(translation, open + 1, close - 1, past_blanks(close) + 1);
        return NULL;
    }
    /* The columns of nested JSON have dots. */
    while (*end == '.' && (starts_name(end[1]) || isdigit((unsigned char)end[1]))) end = past_name(end + 1);
    if (same(word, "math") && start[4] == '.')
        copy_until(translation, past_name(start + 5));
    else if (*past_blanks(end) == '(')
        return arena_printf(translation->arena,
                            "%s is no function, and there are only those of math; write a column such as %s "
                            "(us) as row[\"%s (us)\"]",
                            word, word, word);
    else
        add_input(translation, same(word, "row") && start[3] == '.' ? start + 4 : start, end, end);
    return NULL;
}

static const char *translate(struct translation *translation) {
    while (*translation->at) {
        const char *at = translation->at, *problem = NULL;
        if ((at[0] == '-' && at[1] == '-') || (at[0] == '[' && (at[1] == '[' || at[1] == '=')))
            return "it may have no comment and no long string";
        if (*at == '"' || *at == '\'') {
            if (!(at = past_string(at))) return "a string is not closed";
            copy_until(translation, at);
        } else if (isdigit((unsigned char)*at)) {
            while (isxdigit((unsigned char)*at) || *at == '.' || *at == 'x' || *at == 'X') at++;
            copy_until(translation, at);
        } else if (!starts_name(*at)) {
            copy_until(translation, at + 1);
        } else if ((problem = translate_name(translation))) {
            return problem;
        }
    }
    return translation->inputs.count > MOST_INPUTS ? "it uses more than 100 columns" : NULL;
}

int formula_translate(struct arena *arena, const char *name, const char *expression, struct formula *formula,
                      struct error *err) {
    struct translation translation = {.arena = arena, .at = expression, .lua = {.arena = arena}};
    const char *problem =
        strlen(expression) > LONGEST_EXPRESSION ? "it is longer than 2000 bytes" : translate(&translation);
    if (problem) return error_mistake(err, "compute.%s: \"%.200s\": %s", name, expression, problem);
    struct buffer lua = {.arena = arena};
    buffer_add(&lua, "local math = ... return function(");
    for (size_t i = 0; i < translation.inputs.count; i++) buffer_printf(&lua, "%sv%zu", i ? ", " : "", i);
    buffer_printf(&lua, ") return (%s) end", buffer_string(&translation.lua));
    *formula = (struct formula){.name = name, .inputs = translation.inputs, .lua = lua.data};
    return 0;
}
