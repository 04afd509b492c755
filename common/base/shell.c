#include "common/base/shell.h"

#include <ctype.h>

bool shell_is_plain(struct text text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (!isalnum(byte) && !(byte && strchr("_.,:/@=+-", byte))) return false;
    }
    return text.length > 0;
}

void shell_quote(struct buffer *script, struct text text) {
    if (shell_is_plain(text)) {
        buffer_append(script, text.data, text.length);
        return;
    }
    buffer_add(script, "'");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte == '\'')
            buffer_add(script, "'\\''");
        else if (byte == '\n')
            buffer_add(script, "'$'\\n''");
        else if (iscntrl(byte) && byte != '\t') /* some schedulers refuse a script with a CR */
            buffer_printf(script, "'$'\\x%02x''", byte);
        else
            buffer_append(script, text.data + i, 1);
    }
    buffer_add(script, "'");
}

const char *shell_word(struct arena *arena, const char *text) {
    struct buffer word = {.arena = arena};
    shell_quote(&word, text_of(text));
    return word.data;
}

void shell_quote_all(struct buffer *script, struct strings words) {
    for (size_t i = 0; i < words.count; i++) {
        buffer_add(script, " ");
        shell_quote(script, text_of(words.items[i]));
    }
}

/* The name in $NAME or ${NAME} at `text`, and in `length` how much that takes; empty if there is none. */
static struct text variable_at(const char *text, size_t *length) {
    size_t braces = text[0] == '$' && text[1] == '{';
    struct text name = {text + 1 + braces, 0};
    if (text[0] != '$' || isdigit((unsigned char)name.data[0])) return name;
    while (isalnum((unsigned char)name.data[name.length]) || name.data[name.length] == '_') name.length++;
    if (braces && name.data[name.length] != '}') name.length = 0;
    *length = 1 + name.length + 2 * braces;
    return name;
}

void shell_expand(struct buffer *script, const char *text, enum shell_expansion expansion) {
    size_t start = script->length;
    struct buffer literal = {.arena = script->arena};
    if (expansion != EXPAND_VALUE && text[0] == '~' && (text[1] == '/' || !text[1])) {
        buffer_add(script, "\"$HOME\"");
        text++;
    }
    for (size_t length = 0; *text;) {
        struct text name = variable_at(text, &length);
        if (!name.length) {
            text += text[0] == '\\' && text[1] == '$';
            buffer_append(&literal, text++, 1);
            continue;
        }
        if (literal.length) shell_quote(script, buffer_text(&literal));
        literal.length = 0;
        buffer_printf(script, "\"${%.*s%s}\"", TEXT_ARGS(name),
                      expansion == EXPAND_PATH_STRICTLY ? ":?" : "-");
        text += length;
    }
    if (literal.length || script->length == start) shell_quote(script, buffer_text(&literal));
}
