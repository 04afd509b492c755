#include "common/readers/profile.h"

#include "common/table/number.h"

static bool is_ruled_or_empty(struct text line, char separator) {
    size_t marks = 0, dashes = 0, longest = 0, run = 0;
    for (size_t i = 0; i < line.length; i++) {
        char c = line.data[i];
        bool is_mark = c == '-' || c == '=' || c == '_' || c == '*' || c == '.';
        if (!is_mark && c != separator && c != ' ' && c != '\t' && c != '+' && c != '|' && c != ':')
            return false;
        marks += c != separator && c != ' ' && c != '\t';
        dashes += c == '-';
        run = is_mark ? run + 1 : 0;
        if (run > longest) longest = run;
    }
    return marks == dashes || longest >= 3;
}

enum line_kind line_kind_of(struct text line, char separator) {
    if (is_ruled_or_empty(line, separator)) return LINE_BLANK;
    line = text_trim(line);
    if (text_skip(&line, "==") && memmem(line.data, line.length, "==", 2)) return LINE_TOOL;
    if (!line.length || line.data[0] != '#') return LINE_CONTENT;
    bool is_name = line.length > 1 && line.data[1] == separator && separator != ' ' && separator != '\t';
    return is_name || text_skip(&line, "#N/A") ? LINE_CONTENT : LINE_COMMENT;
}

size_t comment_start(struct text line) {
    size_t start = 0;
    while (start < line.length && line.data[start] && strchr("# \t", line.data[start])) start++;
    return start;
}

static bool is_number(const struct number *number) {
    return !number->unit.length || unit_is_known(number->unit);
}

bool cell_is_number(struct text cell) {
    struct number number;
    if (number_read_short(cell, &number.value, &number.mark)) return true;
    return number_read(cell, &number) && !number.labelled && is_number(&number);
}

static bool is_unit(struct text cell) {
    if (cell.length == 1) return strchr("s%BWJV", cell.data[0]);
    bool bracketed = cell.length > 2 && (cell.data[0] == '(' || cell.data[0] == '[');
    return unit_is_known(bracketed ? (struct text){cell.data + 1, cell.length - 2} : cell);
}

bool reads_like_sentence(struct text cell) {
    if (!cell.length) return false;
    if (cell.data[0] == '{' || cell.data[cell.length - 1] == ':') return true;
    const char *colon = memchr(cell.data, ':', cell.length);
    return memchr(cell.data, ' ', cell.length) && (cell.data[0] == '[' || (colon && colon[1] != ':'));
}

bool row_repeats_a_cell(const struct table_row *row) {
    for (size_t i = 1; i < row->count; i++)
        if (row_cell(row, i).length && text_equal(row_cell(row, i), row_cell(row, i - 1))) return true;
    return false;
}

static void count_word(struct text cell, uint64_t bit, struct profile *profile) {
    enum { MOST_UNKNOWN_UNITS = 3 }; /* after which it is no units row, and the search is saved */
    profile->units += profile->words - profile->units < MOST_UNKNOWN_UNITS && is_unit(cell);
    profile->words++, profile->word_bits |= bit;
}

static void count_cell(struct text cell, size_t column, struct profile *profile) {
    uint64_t bit = column < 64 ? (uint64_t)1 << column : 0;
    struct number number;
    bool is_read = number_read(cell, &number);
    if (is_read && number.labelled)
        profile->labelled++, profile->word_bits |= bit;
    else if (is_read && is_number(&number))
        profile->numbers++, profile->number_bits |= bit;
    else if (cell_is_missing(cell))
        profile->absent++;
    else
        count_word(cell, bit, profile);
}

static void profile_cells(const struct table_row *row, struct profile *profile) {
    profile->count = row->count;
    for (size_t i = 0; i < row->count; i++) {
        struct text cell = row_cell(row, i);
        if (!cell.length) continue;
        if (!profile->width) {
            profile->lead = i;
            profile->sentence = !profile->quoted && reads_like_sentence(cell);
            profile->phrase = memchr(cell.data, ' ', cell.length) || memchr(cell.data, '=', cell.length);
        }
        profile->width = i + 1;
        count_cell(cell, i, profile);
    }
    if (!profile->width && profile->kind == LINE_CONTENT) profile->kind = LINE_BLANK;
}

bool profile_line(struct splitter *splitter, uint64_t offset, char separator, struct profile *profile,
                  struct table_row *row) {
    struct line line;
    if (!window_line(&splitter->window, offset, &line)) return false;
    struct text text = line.text;
    *profile = (struct profile){.offset = offset,
                                .next = line.next,
                                .lines = 1,
                                .kind = line_kind_of(text, separator),
                                .unended = !line.ended};
    if (profile->kind == LINE_BLANK || profile->kind == LINE_TOOL) return true;
    const char *first =
        separator == ',' || separator == ';' ? memchr(text.data, separator, text.length) : NULL;
    profile->quoted = text.data[0] == '"';
    profile->spaced = first && first[1] == ' ' && !memchr(text.data, '"', (size_t)(first - text.data));
    profile->closed_early = profile->quoted && line.ended && text.length > 2 &&
                            text.data[text.length - 2] == '"' && text.data[text.length - 1] == separator;
    size_t start = profile->kind == LINE_COMMENT ? comment_start(text) : 0;
    profile->split = split_record(splitter, offset + start, separator, row);
    if (profile->split != SPLIT_ROW) return true;
    if (profile->kind == LINE_CONTENT) profile->next = offset + row->length, profile->lines = row->lines;
    profile_cells(row, profile);
    return true;
}

bool profile_content(struct splitter *splitter, uint64_t offset, char separator, struct profile *profile) {
    struct table_row row;
    for (; profile_line(splitter, offset, separator, profile, &row); offset = profile->next)
        if (profile->kind == LINE_CONTENT) return true;
    return false;
}
