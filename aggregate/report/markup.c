#include "aggregate/report/markup.h"

#include "common/table/utf8.h"

enum { LONGEST_TEXT = 600, LONGEST_CHARACTER = 4, REPLACEMENT = 0xfffd };

/* Moves `at` past one character, or past one byte that starts none. */
static uint32_t next_character(const char **at) {
    uint32_t character;
    size_t length =
        utf8_decode((struct text){.data = *at, .length = strnlen(*at, LONGEST_CHARACTER)}, &character);
    *at += length ? length : 1;
    return length ? character : REPLACEMENT;
}

static bool is_fit_for_markup(uint32_t character) {
    if (character < 0xa0)
        return character == '\n' || character == '\t' || (character >= ' ' && character < 0x7f);
    return character < REPLACEMENT || character >= 0x10000;
}

void markup_text(struct buffer *out, const char *text) {
    static const char special[] = "<>&\"'";
    static const char *const escapes[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    const char *at = text;
    while (*at && at - text < LONGEST_TEXT) {
        const char *from = at;
        while ((*at > '>' && *at < 0x7f) || (*at >= '(' && *at <= ';') || *at == ' ' || *at == '=')
            if (++at - text == LONGEST_TEXT) break;
        if (at == from && strchr(special, *at))
            buffer_add(out, escapes[strchr(special, *at++) - special]);
        else if (at > from || is_fit_for_markup(next_character(&at)))
            buffer_append(out, from, (size_t)(at - from));
        else
            buffer_add(out, "\uFFFD");
    }
    if (*at) buffer_add(out, "…");
}

void markup_between(struct buffer *out, const char *before, const char *text, const char *after) {
    buffer_add(out, before);
    markup_text(out, text);
    buffer_add(out, after);
}

static double character_width(uint32_t character) {
    if (character >= 0x2000 || (character < 0x80 && strchr("mwMW@%", (int)character))) return 1;
    if (character < 0x80 && strchr(" iljtfr.,:;'()[]/|-", (int)character)) return 0.38;
    return character >= '<' && character <= 'Z' ? 0.76 : 0.63;
}

double markup_width(const char *text) {
    double width = 0;
    while (*text) width += character_width(next_character(&text));
    return width;
}

/* Where a line that starts at `text` ends: after a blank or a separator, if there is one in its second half.
 */
static const char *line_end(const char *text, double ems) {
    const char *gap = NULL;
    for (double width = 0; *text;) {
        const char *before = text;
        uint32_t character = next_character(&text);
        bool is_first = width == 0;
        width += character_width(character);
        if (width > ems && !is_first) return gap ? gap : before;
        if (width > ems / 2 && (character == ' ' || character == '/' || character == '_')) gap = text;
    }
    return text;
}

struct strings markup_wrap(struct arena *arena, const char *text, double ems, size_t most_lines) {
    struct strings lines = {0};
    while (*text && lines.count + 1 < most_lines) {
        const char *end = line_end(text, ems);
        strings_add(arena, &lines, arena_copy(arena, text, (size_t)(end - text)));
        text = end;
    }
    /* Long labels mostly differ at their ends. */
    double width = markup_width(text);
    bool is_cut = width > ems;
    while (is_cut && *text && width > ems - 1) width -= character_width(next_character(&text));
    if (*text) strings_add(arena, &lines, is_cut ? arena_printf(arena, "…%s", text) : text);
    return lines;
}

const char *markup_shorten(struct arena *arena, const char *text, double ems) {
    struct strings lines = markup_wrap(arena, text, ems, 1);
    return lines.count ? lines.items[0] : "";
}
