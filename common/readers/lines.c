#include "common/readers/lines.h"

#include "common/table/number.h"

enum { ESCAPE = 0x1b, LONGEST_TAG = 100 };

/* The length of the terminal's control sequence that starts the text, such as ESC[31m or ESC(B; else 0. */
static size_t escape_length(struct text text) {
    if (text.length < 3 || text.data[0] != ESCAPE) return 0;
    if (text.data[1] == '(') return 3;
    /* A link or a window's title ends with BEL, or with ESC and a backslash. */
    for (size_t end = 2; text.data[1] == ']' && end < text.length; end++) {
        if (text.data[end] == '\a') return end + 1;
        if (text.data[end] == ESCAPE)
            return end + 1 < text.length && text.data[end + 1] == '\\' ? end + 2 : 0;
    }
    if (text.data[1] != '[') return 0;
    size_t at = 2;
    while (at < text.length && text.data[at] >= '0' && text.data[at] <= '?') at++;
    return at < text.length && text.data[at] >= '@' && text.data[at] <= '~' ? at + 1 : 0;
}

static struct text without_colours(struct buffer *scratch, struct text text) {
    scratch->length = 0;
    char *to = buffer_reserve(scratch, text.length + WINDOW_SLACK);
    bool in_quotes = false; /* a quoted cell keeps all its bytes */
    for (size_t at = 0; at < text.length;) {
        if (text.data[at] == '"') in_quotes = !in_quotes && (at == 0 || strchr(",;\"", text.data[at - 1]));
        size_t length = in_quotes ? 0 : escape_length((struct text){text.data + at, text.length - at});
        if (length)
            at += length;
        else
            to[scratch->length++] = text.data[at++];
    }
    to[scratch->length] = '\n';
    return (struct text){to, scratch->length};
}

/* Open MPI writes [1,0]<stdout>:, srun "12: " padded to the widest rank, and MPICH "[12] ". */
static size_t label_length(struct text text) {
    size_t at = 0;
    bool is_bracketed = text.length && text.data[0] == '[';
    if (is_bracketed) {
        const char *close = memchr(text.data, ']', text.length < LONGEST_TAG ? text.length : LONGEST_TAG);
        if (!close) return 0;
        struct text rest = {close, text.length - (size_t)(close - text.data)};
        if (text_skip(&rest, "]<stdout>:") || text_skip(&rest, "]<stderr>:")) {
            if (memchr(text.data, '@', (size_t)(close - text.data))) text_skip(&rest, " ");
            return text.length - rest.length;
        }
        at++;
    }
    while (at < text.length && text.data[at] == ' ') at++;
    size_t digits = at;
    while (at < text.length && is_digit(text.data[at])) at++;
    if (at == digits || at == text.length || text.data[at] != (is_bracketed ? ']' : ':')) return 0;
    at++;
    return at == text.length ? at : text.data[at] == ' ' ? at + 1 : 0;
}

bool line_advance(struct window *window, struct buffer *scratch, struct clean_line *line) {
    struct line raw;
    if (!window_line(window, line->next, &raw)) return false;
    struct text text = raw.text;
    uint64_t offset = line->next;
    if (offset == 0 && text_skip(&text, "\xef\xbb\xbf")) offset = 3;
    bool is_coloured = memchr(text.data, ESCAPE, text.length);
    if (is_coloured) text = without_colours(scratch, text);
    size_t label = label_length(text);
    *line = (struct clean_line){.text = {text.data + label, text.length - label},
                                .labelled = text,
                                .offset = offset,
                                .next = raw.next,
                                .number = line->number + 1,
                                .ended = raw.ended,
                                .too_long = raw.too_long,
                                .was_coloured = is_coloured};
    return true;
}

bool line_starts_json(struct text line) {
    if (!line.length || (line.data[0] != '{' && line.data[0] != '[')) return false;
    struct text rest = text_trim((struct text){line.data + 1, line.length - 1});
    return !rest.length || rest.data[0] == (line.data[0] == '{' ? '"' : '{') ||
           (line.data[0] == '[' && rest.data[0] == '[' && line.data[line.length - 1] == ']');
}
