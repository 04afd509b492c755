#include "common/readers/text/sentence.h"

#include "common/base/byte_masks.h"
#include "common/readers/profile.h"
#include "common/table/number.h"

static inline bool is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool is_separator(char c) {
    return c == ',' || c == ';' || c == '|';
}

static struct text cell_at(const char *start) {
    size_t length = 0;
    while ((unsigned char)start[length] >= ' ' && !is_separator(start[length])) length++;
    return text_trim((struct text){start, length});
}

static __attribute__((noinline)) bool is_value(struct text cell) {
    return cell_is_missing(cell) || cell_is_failure(cell) || cell_is_number(cell);
}

/* True for a word and a blank, with which no value starts but "not run". */
static inline bool starts_with_words(const char *cell) {
    const char *at = cell;
    while (is_letter(*at)) at++;
    return at > cell && at[0] == ' ' && (is_letter(at[1]) || is_digit(at[1])) &&
           (at - cell != 3 || (*cell | 0x20) != 'n');
}

/* Prose has a blank behind a comma, or a digit as in 10:00:00,123. A header has a name there. */
static inline bool is_prose_behind(const char *separator) {
    if (separator[1] != ' ' && !is_digit(separator[1])) return false;
    const char *cell = separator + 1 + (separator[1] == ' ');
    return starts_with_words(cell) || (*cell != '"' && !is_value(cell_at(cell)));
}

static bool starts_with_phrase(const char *line) {
    if (starts_with_words(line)) return true;
    struct text cell = cell_at(line);
    return memchr(cell.data, ' ', cell.length) && !is_value(cell);
}

static __attribute__((noinline)) size_t count_numbers(struct text line) {
    size_t count = 0;
    while (line.length) count += cell_is_number(text_cut(&line, ' '));
    return count;
}

static bool may_fit(struct text line, size_t words, size_t numbers, struct row_size row) {
    /* A unit is a word, and no cell. */
    if (words >= row.cells && words <= row.cells + numbers) return true;
    /* A long name may leave one blank before the numbers. */
    if (numbers < row.numbers) return false;
    const char *last = (const char *)memrchr(line.data, ' ', line.length) + 1;
    return is_digit(*last) && last[-2] != '=' &&
           cell_is_number((struct text){last, (size_t)(line.data + line.length - last)});
}

size_t sentence_length(struct text view, struct row_size row) {
    const char *start = view.data, *at;
    while (*start == ' ') start++;
    /* Comments, rules, quoted cells and JSON start otherwise. */
    if (!is_letter(*start) && !is_digit(*start) && *start != '/' &&
        !(*start == '[' && start[1] > '"' && start[1] != '{'))
        return 0;
    size_t words = 0, numbers = 0;
    bool has_separator = false;
    unsigned carry = 1, stops = 0;
    for (at = start; !stops; at += stops ? __builtin_ctz(stops) : STEP) {
        step_bytes bytes = step_at(at);
        unsigned blanks = mask_of(bytes_equal(bytes, ' ')), starts = (blanks << 1 | carry) & 0xffff;
        carry = blanks >> (STEP - 1);
        stops = mask_of(bytes_up_to(bytes, ' ' - 1)) | (blanks & starts);
        unsigned within = (stops - 1) & ~stops;
        words += count_bits(starts & within);
        numbers += count_bits(starts & within & mask_of(bytes_up_to(bytes - '+', '9' - '+')));
        unsigned separators =
            within & mask_of(bytes_equal(bytes, ',') | bytes_equal(bytes, ';') | bytes_equal(bytes, '|'));
        has_separator |= separators;
        for (; separators; separators &= separators - 1)
            if (!is_prose_behind(at + __builtin_ctz(separators))) return 0;
    }
    struct text line = {start, (size_t)(at - start)};
    at += *at == '\r';
    size_t length = (size_t)(at + 1 - view.data);
    if (*at != '\n' || length > view.length) return 0;
    /* So far any word that starts like a number has been counted, and hashes and dates do. */
    if (numbers && 2 * numbers + 2 > words) numbers = count_numbers(line);
    if (numbers && 2 * numbers + 2 > words) return 0;
    bool may_have_label = *start == '[' && memchr(start, '>', line.length);
    if (may_have_label || (has_separator && !starts_with_phrase(start)) ||
        (row.cells && may_fit(line, words, numbers, row)))
        return 0;
    return length;
}
