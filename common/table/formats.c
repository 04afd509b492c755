#include "common/table/formats.h"

#include "common/table/known_columns.h"
#include "common/table/latex.h"
#include "common/table/number.h"
#include "common/table/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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
    unsigned bits = 0;
    for (size_t i = 0; i < cell.length; i++) {
        unsigned char byte = (unsigned char)cell.data[i];
        to[i] = (char)byte;
        found |= special[byte];
        bits |= byte;
    }
    /* JSON must be valid UTF-8, so bytes past ASCII need a closer look. */
    return !(found & format) && !(format == IN_JSON && bits >= 0x80);
}

static void add_quoted(struct buffer *out, struct text cell, bool as_text) {
    char *at = room_for(out, cell);
    *at++ = '"';
    if (as_text) *at++ = '\'';
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.data[i] == '"') *at++ = '"';
        *at++ = cell.data[i];
    }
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
    if (row->cells) return false;
    const char *first = row->data + row->starts[0];
    size_t length = (size_t)(row->starts[row->count] - row->starts[0]);
    if (memchr(first, ';', length) || memchr(first, '\t', length)) return false;
    for (size_t i = 0; i < row->count; i++)
        if (starts_formula(row->data[row->starts[i]])) return false;
    return true;
}

static char *escape_control(char *at, char c, const char *otherwise) {
    if (c != '\n' && c != '\r' && c != '\t') return at + sprintf(at, otherwise, (unsigned char)c);
    return stpcpy(at, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
}

static bool is_word_byte(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static void add_table(struct buffer *out, struct text cell) {
    char *at = room_for(out, cell);
    for (size_t i = 0; i < cell.length; i++) {
        if (special[(unsigned char)cell.data[i]] & IN_TABLE)
            at = escape_control(at, cell.data[i], "\\x%02x");
        else
            *at++ = cell.data[i];
    }
    out->length = (size_t)(at - out->data);
}

static char *escape_markdown(char *at, struct text cell, size_t i) {
    char c = cell.data[i];
    bool has_next = i + 1 < cell.length;
    if (c == '\r' && has_next && cell.data[i + 1] == '\n') return at;
    if (c == '\n' || c == '\r') return stpcpy(at, "<br>");
    if (c == '<' || c == '>' || c == '&') return stpcpy(at, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    if (special[(unsigned char)c] & IN_TABLE) return escape_control(at, c, "\\x%02x");
    /* Markdown gives no meaning to an underscore inside a word. */
    if (c != '_' || !i || !has_next || !is_word_byte(cell.data[i - 1]) || !is_word_byte(cell.data[i + 1]))
        *at++ = '\\';
    *at++ = c;
    return at;
}

static void add_markdown(struct buffer *out, struct text cell) {
    char *at = room_for(out, cell);
    for (size_t i = 0; i < cell.length; i++) {
        if (special[(unsigned char)cell.data[i]] & IN_MARKDOWN)
            at = escape_markdown(at, cell, i);
        else
            *at++ = cell.data[i];
    }
    out->length = (size_t)(at - out->data);
}

/* A byte that is no UTF-8 becomes the Latin-1 character of its number, so that unlike values stay unlike. */
static char *escape_json(char *at, struct text cell) {
    for (size_t i = 0; i < cell.length;) {
        uint32_t character;
        size_t length =
            utf8_decode((struct text){.data = cell.data + i, .length = cell.length - i}, &character);
        if (character == '"' || character == '\\') *at++ = '\\';
        if (!length || character < ' ' || character == 0x7f)
            at = escape_control(at, cell.data[i], "\\u%04x");
        else
            at = mempcpy(at, cell.data + i, length);
        i += length ? length : 1;
    }
    return at;
}

static inline void add_json_string(struct buffer *out, struct text cell) {
    char *at = room_for(out, cell);
    *at++ = '"';
    at = copy_if_plain(at, cell, IN_JSON) ? at + cell.length : escape_json(at, cell);
    *at++ = '"';
    out->length = (size_t)(at - out->data);
}

static void add_json_text(struct buffer *out, struct text cell) {
    if (cell.length)
        add_json_string(out, cell);
    else
        buffer_append(out, "null", 4);
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9') at++;
    return at;
}

/* Many readers of JSON refuse a number that a double cannot hold. */
static bool fits_a_double(struct text number) {
    struct arena scratch = {0};
    bool fits = isfinite(strtod(text_string(&scratch, number), NULL));
    arena_free(&scratch);
    return fits;
}

/* JSON has no +1, .5, 5., 007 or nan. Such cells stay text, with their spelling. */
static bool is_json_number(struct text cell) {
    enum { SURELY_FINITE = 200 }; /* so many digits, with an exponent of two digits */
    const char *end = cell.data + cell.length;
    const char *from = cell.data + (cell.data[0] == '-');
    const char *at = skip_digits(from, end);
    if (at == from || (*from == '0' && at - from > 1)) return false;
    if (at < end && *at == '.') {
        from = at + 1;
        at = skip_digits(from, end);
        if (at == from) return false;
    }
    bool may_overflow = cell.length > SURELY_FINITE;
    if (at < end && (*at | 0x20) == 'e') {
        from = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
        at = skip_digits(from, end);
        if (at == from || at - from > 3) return false;
        may_overflow |= at - from == 3;
    }
    return at == end && (!may_overflow || fits_a_double(cell));
}

static void add_json(struct buffer *out, struct text cell) {
    if (cell.length && is_json_number(cell))
        buffer_append(out, cell.data, cell.length);
    else
        add_json_text(out, cell);
}

static const struct format {
    const char *row_start, *between, *row_end;
    void (*add_cell)(struct buffer *out, struct text cell);
} formats[] = {
    [FORMAT_CSV] = {.row_start = "", .between = ",", .row_end = "\n", .add_cell = add_csv},
    [FORMAT_TABLE] = {.row_start = "", .between = "\t", .row_end = "\n", .add_cell = add_table},
    [FORMAT_MARKDOWN] = {.row_start = "| ", .between = " | ", .row_end = " |\n", .add_cell = add_markdown},
    [FORMAT_LATEX] = {.row_start = "", .between = "\t", .row_end = "\n", .add_cell = latex_add_cell},
    [FORMAT_JSONL] = {.row_start = "{", .between = ",", .row_end = "}\n", .add_cell = add_json},
    [FORMAT_EXCEL] = {.row_start = "", .between = ",", .row_end = "\r\n", .add_cell = add_excel},
};

struct strings table_format_names(struct arena *arena) {
    struct strings names = {0};
    for (struct text rest = text_of(TABLE_FORMAT_NAMES); rest.length;)
        strings_add(arena, &names, text_string(arena, text_trim(text_cut(&rest, ','))));
    return names;
}

/* Tags, hashes and versions are text even where they look like numbers. Other recorded columns, such as
 * `cpu`, share their names with numbers that programs print. */
static bool holds_names(const char *column) {
    enum field field = field_named(column);
    if (field == FIELD_COUNT) return same(column, "metric");
    if (known_columns[field].shown != SHOWN_WITH) return known_columns[field].type == COLUMN_TEXT;
    return field == FIELD_SETUP || field == FIELD_COMMIT || field == FIELD_DRIVER || field == FIELD_CUDA ||
           field == FIELD_CPU_LIST;
}

static struct column_style style_column(struct arena *arena, enum table_format format, size_t position,
                                        const char *name) {
    const struct format *own = &formats[format];
    struct column_style style = {.before = text_of(position ? own->between : own->row_start),
                                 .add_cell = own->add_cell};
    if (format == FORMAT_CSV && position == 0) style.add_cell = add_first_csv;
    if (format != FORMAT_JSONL) return style;
    struct buffer key = {.arena = arena};
    buffer_append(&key, style.before.data, style.before.length);
    add_json_string(&key, text_of(name));
    buffer_add(&key, ":");
    return (struct column_style){.before = buffer_text(&key),
                                 .add_cell = holds_names(name) ? add_json_text : add_json};
}

static struct text make_header(struct arena *arena, struct strings columns, const struct row_style *style) {
    struct buffer header = {.arena = arena};
    if (style->format == FORMAT_JSONL || columns.count == 0) return text_of("");
    if (style->format == FORMAT_EXCEL) buffer_add(&header, "\xef\xbb\xbf"); /* the byte order mark */
    for (size_t i = 0; i < columns.count; i++)
        row_style_add_cell(style, i, text_of(columns.items[i]), &header);
    buffer_append(&header, style->row_end.data, style->row_end.length);
    if (style->format == FORMAT_MARKDOWN) {
        for (size_t i = 0; i < columns.count; i++) buffer_add(&header, "| --- ");
        buffer_add(&header, "|\n");
    }
    return buffer_text(&header);
}

int row_style_make(struct arena *arena, const char *name, struct strings columns, struct row_style *style,
                   struct error *err) {
    long found = strings_find(table_format_names(arena), name);
    if (found < 0) return error_mistake(err, "unknown format \"%s\"; use one of " TABLE_FORMAT_NAMES, name);
    enum table_format format = (enum table_format)found;
    *style = (struct row_style){.columns = ARENA_NEW(arena, struct column_style, columns.count),
                                .count = columns.count,
                                .row_end = text_of(formats[format].row_end),
                                .format = format,
                                .is_laid_out = format == FORMAT_TABLE || format == FORMAT_LATEX};
    if (format == FORMAT_JSONL && !columns.count) style->row_end = text_of("{}\n");
    for (size_t i = 0; i < columns.count; i++)
        style->columns[i] = style_column(arena, format, i, columns.items[i]);
    style->header = make_header(arena, columns, style);
    return 0;
}

void row_style_add_text(const struct row_style *style, struct text text, struct buffer *out) {
    formats[style->format].add_cell(out, text);
}

void row_style_add_row(const struct row_style *style, const struct text *cells, struct buffer *out) {
    for (size_t i = 0; i < style->count; i++) row_style_add_cell(style, i, cells[i], out);
    buffer_append(out, style->row_end.data, style->row_end.length);
}
