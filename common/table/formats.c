#include "common/table/formats.h"

#include "common/table/number.h"

#include <stdio.h>

/* For each byte, the formats in which it cannot stand as it is. */
enum { IN_CSV = 1, IN_JSON = 2, IN_MARKDOWN = 4, IN_TABLE = 8, EVERYWHERE = 15 };
#define CONTROLS (IN_JSON | IN_MARKDOWN | IN_TABLE)
#define FOUR_CONTROLS CONTROLS, CONTROLS, CONTROLS, CONTROLS
static const uint8_t special[256] = {
    FOUR_CONTROLS,
    FOUR_CONTROLS,
    CONTROLS,
    CONTROLS,
    ['\n'] = EVERYWHERE,
    CONTROLS,
    CONTROLS,
    ['\r'] = EVERYWHERE,
    CONTROLS,
    CONTROLS,
    FOUR_CONTROLS,
    FOUR_CONTROLS,
    FOUR_CONTROLS,
    FOUR_CONTROLS,
    [0x7f] = CONTROLS,
    [','] = IN_CSV,
    ['"'] = IN_CSV | IN_JSON,
    ['\\'] = IN_JSON | IN_MARKDOWN,
    ['|'] = IN_MARKDOWN,
    ['<'] = IN_MARKDOWN,
    ['>'] = IN_MARKDOWN,
    ['&'] = IN_MARKDOWN,
    ['*'] = IN_MARKDOWN,
    ['`'] = IN_MARKDOWN,
    ['['] = IN_MARKDOWN,
    [']'] = IN_MARKDOWN,
    ['~'] = IN_MARKDOWN,
    ['_'] = IN_MARKDOWN,
    ['$'] = IN_MARKDOWN,
};

enum { LONGEST_ESCAPE = 6 };

static inline char *room_for(struct buffer *out, struct text cell) {
    size_t most = cell.length * LONGEST_ESCAPE + 4;
    return out->capacity - out->length > most ? out->data + out->length : buffer_reserve(out, most);
}

/* Copies the cell, and tells whether the copy will do. */
static inline bool copy_if_plain(char *to, struct text cell, unsigned format) {
    unsigned found = 0;
    for (size_t i = 0; i < cell.length; i++) found |= special[(unsigned char)(to[i] = cell.data[i])];
    return !(found & format);
}

static void add_quoted(struct buffer *out, struct text cell, bool as_text) {
    char *at = room_for(out, cell);
    *at++ = '"';
    if (as_text) *at++ = '\'';
    for (size_t i = 0; i < cell.length; i++)
        if ((*at++ = cell.data[i]) == '"') *at++ = '"';
    *at++ = '"';
    out->length = (size_t)(at - out->data);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static void add_csv(struct buffer *out, struct text cell) {
    if (cell.length == 0) return;
    if (copy_if_plain(room_for(out, cell), cell, IN_CSV) && !is_blank(cell.data[0]) &&
        !is_blank(cell.data[cell.length - 1]))
        out->length += cell.length;
    else
        add_quoted(out, cell, false);
}

/* A line that starts with # or == would be read back as a comment. */
static void add_first_csv(struct buffer *out, struct text cell) {
    if (cell.length && (cell.data[0] == '#' || cell.data[0] == '='))
        add_quoted(out, cell, false);
    else
        add_csv(out, cell);
}

static bool starts_formula(char c) {
    return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

/* Where the list separator is ";", a spreadsheet starts a cell behind each one, unless it is in quotes. */
static void add_excel(struct buffer *out, struct text cell) {
    size_t first = 0;
    while (first < cell.length && (cell.data[first] == ' ' || cell.data[first] == '\n')) first++;
    double value;
    bool is_formula =
        first < cell.length && starts_formula(cell.data[first]) && !number_read_plain(cell, &value);
    bool has_separator = false;
    for (size_t i = 0; i < cell.length; i++) has_separator |= cell.data[i] == ';' || cell.data[i] == '\t';
    if (is_formula || has_separator)
        add_quoted(out, cell, is_formula);
    else
        add_csv(out, cell);
}

bool row_is_inert(const struct table_row *row) {
    if (row->cells || row->has_blanks || memchr(row->data, ';', row->length)) return false;
    for (size_t i = 0; i < row->count; i++)
        if (starts_formula(row->data[row->starts[i]])) return false;
    return true;
}

static char *escape_control(char *at, char c, const char *otherwise) {
    if (c != '\n' && c != '\r' && c != '\t') return at + sprintf(at, otherwise, (unsigned)c);
    return stpcpy(at, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
}

static bool is_word_byte(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static inline void add_escaped(struct buffer *out, struct text cell, unsigned format) {
    char *at = room_for(out, cell);
    if (format == IN_JSON) *at++ = '"';
    for (size_t i = 0; i < cell.length; i++) {
        char c = cell.data[i];
        unsigned kinds = special[(unsigned char)c];
        /* Markdown gives no meaning to an underscore inside a word. */
        if (!(kinds & format) || (c == '_' && i && i + 1 < cell.length && is_word_byte(cell.data[i - 1]) &&
                                  is_word_byte(cell.data[i + 1])))
            *at++ = c;
        else if (format == IN_MARKDOWN && (c == '\n' || c == '\r'))
            at = c == '\r' && i + 1 < cell.length && cell.data[i + 1] == '\n' ? at : stpcpy(at, "<br>");
        else if (format == IN_MARKDOWN && (c == '<' || c == '>' || c == '&'))
            at = stpcpy(at, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (kinds & IN_TABLE)
            at = escape_control(at, c, format == IN_JSON ? "\\u%04x" : "\\x%02x");
        else
            *at++ = '\\', *at++ = c;
    }
    if (format == IN_JSON) *at++ = '"';
    out->length = (size_t)(at - out->data);
}

static void add_table(struct buffer *out, struct text cell) {
    add_escaped(out, cell, IN_TABLE);
}

static void add_markdown(struct buffer *out, struct text cell) {
    add_escaped(out, cell, IN_MARKDOWN);
}

static void add_json_text(struct buffer *out, struct text cell) {
    if (cell.length)
        add_escaped(out, cell, IN_JSON);
    else
        buffer_append(out, "null", 4);
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9') at++;
    return at;
}

static bool is_json_number(struct text cell) {
    const char *end = cell.data + cell.length, *from = cell.data + (cell.length && cell.data[0] == '-');
    const char *at = skip_digits(from, end);
    if (at == from || (*from == '0' && at - from > 1)) return false;
    if (at < end && *at == '.') {
        from = at + 1, at = skip_digits(from, end);
        if (at == from) return false;
    }
    if (at == end || (*at | 0x20) != 'e') return at == end;
    from = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
    return skip_digits(from, end) == end && end > from && end - from <= 3;
}

static void add_json(struct buffer *out, struct text cell) {
    if (cell.length && is_json_number(cell))
        buffer_append(out, cell.data, cell.length);
    else
        add_json_text(out, cell);
}

static const struct format {
    const char *name, *file_start, *row_start, *between, *row_end;
    void (*add_cell)(struct buffer *out, struct text cell);
} formats[] = {
    {"csv", "", "", ",", "\n", add_csv},
    {"table", "", "", "\t", "\n", add_table},
    {"markdown", "", "| ", " | ", " |\n", add_markdown},
    {"jsonl", "", "{", ",", "}\n", add_json},
    {"excel", "\xef\xbb\xbf", "", ",", "\r\n", add_excel},
};

/* These hold names and versions, which are text even where they look like numbers. */
static bool holds_names(const char *column) {
    static const char *names[] = {"sweep", "site", "partition", "toolchain", "label",  "revision", "setup",
                                  "host",  "gpu",  "job_id",    "source",    "driver", "cuda",     "metric"};
    return strings_find((struct strings){names, COUNT_OF(names)}, column) >= 0;
}

static struct column_style style_column(struct arena *arena, const struct format *format, size_t position,
                                        const char *name) {
    struct column_style style = {text_of(position ? format->between : format->row_start), format->add_cell};
    if (format->add_cell == add_csv && position == 0) style.add_cell = add_first_csv;
    if (format->add_cell != add_json) return style;
    struct buffer key = {.arena = arena};
    buffer_append(&key, style.before.data, style.before.length);
    add_escaped(&key, text_of(name), IN_JSON);
    buffer_add(&key, ":");
    return (struct column_style){buffer_text(&key), holds_names(name) ? add_json_text : add_json};
}

static struct text make_header(struct arena *arena, const struct format *format, struct strings columns,
                               const struct row_style *style) {
    struct buffer header = {.arena = arena};
    if (format->add_cell == add_json || columns.count == 0) return text_of("");
    buffer_add(&header, format->file_start);
    for (size_t i = 0; i < columns.count; i++)
        row_style_add_cell(style, i, text_of(columns.items[i]), &header);
    buffer_add(&header, format->row_end);
    if (format->add_cell == add_markdown) {
        for (size_t i = 0; i < columns.count; i++) buffer_add(&header, "| --- ");
        buffer_add(&header, "|\n");
    }
    return buffer_text(&header);
}

int row_style_make(struct arena *arena, const char *name, struct strings columns, struct row_style *style,
                   struct error *err) {
    const struct format *format = formats;
    while (format < formats + COUNT_OF(formats) && !same(format->name, name)) format++;
    if (format == formats + COUNT_OF(formats))
        return error_mistake(err, "unknown format \"%s\"; use csv, table, markdown, jsonl or excel", name);
    *style = (struct row_style){.columns = ARENA_NEW(arena, struct column_style, columns.count),
                                .count = columns.count,
                                .row_end = text_of(format->row_end),
                                .is_csv = format->add_cell == add_csv,
                                .is_excel = format->add_cell == add_excel,
                                .is_laid_out = format->add_cell == add_table};
    for (size_t i = 0; i < columns.count; i++)
        style->columns[i] = style_column(arena, format, i, columns.items[i]);
    style->header = make_header(arena, format, columns, style);
    return 0;
}

void row_style_add_row(const struct row_style *style, const struct text *cells, struct buffer *out) {
    for (size_t i = 0; i < style->count; i++) row_style_add_cell(style, i, cells[i], out);
    buffer_append(out, style->row_end.data, style->row_end.length);
}
