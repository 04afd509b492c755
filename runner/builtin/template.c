#include "runner/builtin/template.h"

#include "runner/builtin/embedded.h"

#include <assert.h>

static struct strings values_of(const struct placeholder *placeholder, struct text name) {
    while (placeholder->name && !text_is(name, placeholder->name)) placeholder++;
    assert(placeholder->name && "a template names an unknown placeholder");
    return placeholder->values;
}

static void fill_line(struct buffer *out, struct text line, const struct placeholder *placeholders) {
    struct text after = line;
    struct text before = text_cut(&after, '@');
    struct text name = text_cut(&after, '@');
    bool is_block = text_is(before, "#") && name.length;
    bool is_directive = before.length > 1 && before.data[0] == '#' && before.data[1] != ' ' && name.length;
    if (!is_block && !is_directive) {
        buffer_append(out, line.data, line.length);
        buffer_add(out, "\n");
    } else if (text_skip(&name, "include ")) {
        template_fill(out, text_string(out->arena, name), placeholders);
    } else {
        struct strings values = values_of(placeholders, name);
        for (size_t i = 0; i < values.count; i++) {
            if (is_block)
                buffer_add(out, values.items[i]);
            else
                buffer_printf(out, "%.*s%s%.*s\n", TEXT_ARGS(before), values.items[i], TEXT_ARGS(after));
        }
    }
}

void template_fill(struct buffer *out, const char *file, const struct placeholder *placeholders) {
    const struct text *template = embedded_find(arena_printf(out->arena, "templates/%s", file));
    assert(template && "there is no such template");
    struct text lines = *template;
    if (text_skip(&lines, "# shellcheck")) text_cut(&lines, '\n');
    while (lines.length) fill_line(out, text_cut(&lines, '\n'), placeholders);
}
