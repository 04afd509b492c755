#include "common/readers/profile.h"

#include "common/table/number.h"

#include <ctype.h>

static bool is_measure(const struct number *number) {
    return !number->unit.length || unit_is_known(number->unit) || unit_is_multiple(number->unit);
}

bool cell_is_number(struct text cell) {
    struct number number;
    if (!cell.length || (isalpha((unsigned char)cell.data[0]) && (cell.data[0] | 0x20) != 'i')) return false;
    return number_read(cell, &number) && !number.labelled && is_measure(&number);
}

bool cell_is_unit(struct text cell) {
    if (cell.length == 1) return strchr("s%BWJV", cell.data[0]);
    bool is_bracketed = cell.length > 2 && (cell.data[0] == '(' || cell.data[0] == '[');
    return unit_is_known(is_bracketed ? (struct text){cell.data + 1, cell.length - 2} : cell);
}

bool line_is_empty(struct text line) {
    for (size_t i = 0; i < line.length; i++)
        if (!line.data[i] || !strchr(" \t,;|\f", line.data[i])) return false;
    return true;
}

bool line_is_ruled(struct text line) {
    size_t marks = 0, run = 0, longest = 0;
    line = text_trim(line);
    for (size_t i = 0; i < line.length; i++) {
        char c = line.data[i];
        /* Fortran fills a cell with stars, so they make a rule only without gaps. */
        bool is_mark = c == '-' || c == '=' || c == '_' || ((c == '*' || c == '.' || c == '#') && run == i);
        if (!is_mark && (!c || !strchr(" \t+|:,;", c))) return false;
        marks += is_mark;
        run = is_mark ? run + 1 : 0;
        if (run > longest) longest = run;
    }
    return longest >= 3 || (marks && (line.data[0] == '|' || line.data[0] == '+' || line.data[0] == '#'));
}

size_t comment_length(struct text line) {
    size_t at = 0;
    while (at < line.length && line.data[at] == ' ') at++;
    struct text rest = {line.data + at, line.length - at};
    if (!text_skip(&rest, "#") || text_skip(&rest, "N/A")) return 0;
    if (rest.length && rest.data[0] && strchr(",;|", rest.data[0])) return 0;
    while (at < line.length && line.data[at] && strchr("# \t", line.data[at])) at++;
    return at;
}

bool line_is_from_profiler(struct text line) {
    if (!text_skip(&line, "==")) return false;
    struct text tag = text_cut(&line, '=');
    return tag.length && !memchr(tag.data, ' ', tag.length) && text_skip(&line, "=");
}

bool reads_like_sentence(struct text cell) {
    if (cell.data[0] == '{' || cell.data[cell.length - 1] == ':') return true;
    if (!memchr(cell.data, ' ', cell.length)) return false;
    const char *colon = memchr(cell.data, ':', cell.length);
    return cell.data[0] == '[' || (colon && colon[1] != ':') || memmem(cell.data, cell.length, " = ", 3);
}

static void count_cell(struct profile *profile, struct text cell, uint64_t bit) {
    enum { MOST_UNKNOWN_UNITS = 3 }; /* after which it is no row of units, and the search is saved */
    struct number number;
    bool is_read = number_read(cell, &number);
    if (is_read && number.labelled) {
        profile->labelled++;
        profile->word_bits |= bit;
    } else if (is_read && is_measure(&number)) {
        profile->numbers++;
        profile->number_bits |= bit;
        if (number.mark != MARK_NONE) profile->fraction_bits |= bit;
    } else if (cell_is_missing(cell)) {
        profile->absent++;
    } else if (cell_is_failure(cell)) {
        profile->absent++;
        profile->has_failure = true;
    } else {
        profile->units += profile->words - profile->units < MOST_UNKNOWN_UNITS && cell_is_unit(cell);
        const char *blank = memrchr(cell.data, ' ', cell.length);
        profile->has_figures |= blank && blank + 1 < cell.data + cell.length && is_digit(blank[1]);

        profile->has_columns_inside |= blank && blank > cell.data && blank[-1] == ' ' && is_digit(blank[1]);
        profile->words++;
        profile->word_bits |= bit;
    }
}

uint32_t raw_width_of(struct text line, char separator) {
    text_cut(&line, separator);
    return (uint32_t)text_cut(&line, separator).length;
}

struct profile profile_of(const struct table_row *row, struct text line, char separator) {
    struct profile profile = {.count = row->count, .quoted = line.length && line.data[0] == '"'};
    const char *first =
        separator == ',' || separator == ';' ? memchr(line.data, separator, line.length) : NULL;
    if (first) {
        profile.spaced = first[1] == ' ' && !memchr(line.data, '"', (size_t)(first - line.data));
        profile.raw_width = raw_width_of(line, separator);
    }
    for (size_t i = 0; i < row->count; i++) {
        struct text cell = row_cell(row, i);
        if (!cell.length) continue;
        if (!profile.width) {
            profile.lead = i;
            profile.starts_with_digit = is_digit(cell.data[0]);
            profile.sentence = !profile.quoted && reads_like_sentence(cell);
            profile.phrase = !profile.quoted &&
                             (memchr(cell.data, ' ', cell.length) || memchr(cell.data, '=', cell.length));
        }
        profile.repeats |= i && !profile.numbers && text_equal(cell, row_cell(row, i - 1));
        profile.width = i + 1;
        count_cell(&profile, cell, i < 64 ? (uint64_t)1 << i : 0);
    }
    return profile;
}

void profile_count_as_numbers(struct profile *profile, uint64_t bits) {
    bits &= profile->word_bits;
    profile->word_bits ^= bits;
    profile->number_bits |= bits;
    profile->words -= (size_t)__builtin_popcountll(bits);
    profile->numbers += (size_t)__builtin_popcountll(bits);
}
