#include "common/table/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const double powers_of_ten[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum { LONGEST_NUMBER = 400, LONGEST_UNIT = 24 };

/* Filled up with NULs, so that it compares in one step. */
typedef char short_word[8];

static bool is_one_of(struct text text, const short_word *words, size_t count) {
    short_word lower = "";
    if (text.length > sizeof lower) return false;
    for (size_t i = 0; i < text.length; i++)
        lower[i] = (char)(text.data[i] | ((unsigned char)(text.data[i] - 'A') < 26) << 5);
    for (size_t i = 0; i < count; i++)
        if (memcmp(lower, words[i], sizeof lower) == 0) return true;
    return false;
}

bool cell_is_missing(struct text cell) {
    static const short_word words[] = {"n/a",  "na", "nan", "-nan", "null",
                                       "none", "-",  "--",  "#n/a", "not run"};
    static const char *const from_nvidia_smi[] = {"[N/A]",       "[Not ",         "[Unknown", "[Insufficient",
                                                  "[Requested ", "[GPU requires", "[GPU is "};
    if (cell.length == 0) return true;
    for (size_t i = 0; cell.data[0] == '[' && i < COUNT_OF(from_nvidia_smi); i++)
        if (text_skip(&cell, from_nvidia_smi[i])) return true;
    return is_one_of(cell, words, COUNT_OF(words));
}

bool cell_is_failure(struct text cell) {
    static const short_word words[] = {"failed",  "fail",   "oom", "skipped",
                                       "crashed", "killed", "dnf", "aborted"};
    /* These name columns too. */
    if (text_is(cell, "ERROR") || text_is(cell, "TIMEOUT") || text_is(cell, "ERR")) return true;
    return text_skip(&cell, "**") || is_one_of(cell, words, COUNT_OF(words));
}

static bool has_word(struct text cell, const short_word *words, size_t count) {
    while (cell.length) {
        struct text word = text_cut(&cell, ' ');
        word.length -= word.length && word.data[word.length - 1] == ':';
        if (is_one_of(word, words, count)) return true;
    }
    return false;
}

bool cell_names_a_total(struct text cell) {
    static const short_word words[] = {"total", "totals", "subtotal"};
    return has_word(cell, words, COUNT_OF(words));
}

bool cell_names_a_statistic(struct text cell) {
    static const short_word words[] = {"sum", "mean", "average", "avg",   "median",
                                       "min", "max",  "stddev",  "stdev", "overall"};
    return cell_names_a_total(cell) || has_word(cell, words, COUNT_OF(words));
}

bool cell_names_a_footer(struct text cell) {
    static const short_word words[] = {"checksum", "elapsed", "walltime"};
    return has_word(cell, words, COUNT_OF(words));
}

bool unit_is_multiple(struct text unit) {
    bool is_binary = unit.length == 2 && unit.data[1] == 'i';
    return (unit.length == 1 || is_binary) && strchr("kKmMgGT", unit.data[0]);
}

bool unit_is_known(struct text unit) {
    static const short_word bases[] = {"%",     "s",    "sec",    "second", "seconds",  "min", "h",   "b",
                                       "ib",    "byte", "bytes",  "bit",    "bps",      "hz",  "w",   "j",
                                       "v",     "flop", "flops",  "cycle",  "cycles",   "op",  "ops", "x",
                                       "block", "inst", "thread", "warp",   "\302\260c"};
    unit = text_cut(&unit, '/');
    if (unit.length == 0 || unit.length > 2 + sizeof(short_word) || memchr(unit.data, '_', unit.length))
        return false;
    if (is_one_of(unit, bases, COUNT_OF(bases))) return true;
    bool prefixed = text_skip(&unit, "\xc2\xb5") || text_skip(&unit, "\xce\xbc");
    if (!prefixed && strchr("pnumkKMGTP", unit.data[0])) unit = (struct text){unit.data + 1, unit.length - 1};
    return unit.length && is_one_of(unit, bases, COUNT_OF(bases));
}

static bool skip_space(struct text *rest) {
    return text_skip(rest, " ") || text_skip(rest, "\xc2\xa0") || text_skip(rest, "\xe2\x80\xaf");
}

/* The digits of a number, without what groups them, for strtod. */
struct digits {
    char text[LONGEST_NUMBER + 1];
    size_t length;
};

static size_t take_digits(struct text *rest, struct digits *digits) {
    size_t count = 0;
    for (; count < rest->length && is_digit(rest->data[count]); count++)
        digits->text[digits->length++] = rest->data[count];
    rest->data += count;
    rest->length -= count;
    return count;
}

/* Takes groups of three digits that stand behind one kind of mark; ' ' means any space. */
static size_t take_groups(struct text *rest, char mark, struct digits *digits) {
    for (size_t groups = 0;; groups++) {
        struct text ahead = *rest;
        size_t before = digits->length;
        bool marked = mark == ' ' ? skip_space(&ahead) : text_skip(&ahead, (char[]){mark, '\0'});
        if (!marked || take_digits(&ahead, digits) != 3) {
            digits->length = before;
            return groups;
        }
        *rest = ahead;
    }
}

static bool starts_exponent(struct text rest) {
    if (rest.length < 2) return false;
    bool is_signed = rest.data[1] == '+' || rest.data[1] == '-';
    /* Fortran writes D and a sign. */
    if ((rest.data[0] | 0x20) != 'e' && ((rest.data[0] | 0x20) != 'd' || !is_signed)) return false;
    return rest.length > 1u + is_signed && is_digit(rest.data[1 + is_signed]);
}

static bool take_mantissa(struct text *rest, struct digits *digits, enum mark *mark) {
    bool starts_with_zero = rest->length && rest->data[0] == '0';
    size_t whole = take_digits(rest, digits), groups = 0;
    struct text ungrouped = *rest;
    const char *grouping = ",.' ";
    if (whole >= 1 && whole <= 3 && !starts_with_zero)
        while (*grouping && !(groups = take_groups(rest, *grouping, digits))) grouping++;
    bool has_fraction = rest->length && (rest->data[0] == '.' || rest->data[0] == ',');
    if (groups && has_fraction && rest->data[0] == *grouping) return false;
    if (groups && (*grouping == ',' || *grouping == '.')) {
        *mark = *grouping == ',' ? MARK_POINT : MARK_COMMA;
        if (groups == 1 && !has_fraction) {
            bool has_exponent = starts_exponent(*rest);
            if (*grouping == ',' && !has_exponent) {
                *mark = MARK_COMMA_OR_THOUSANDS;
                return true;
            }
            *rest = ungrouped;
            digits->length -= 3;
            has_fraction = true;
            *mark = has_exponent ? MARK_NONE : MARK_POINT_OR_THOUSANDS;
        }
    }
    if (!has_fraction) return whole > 0;
    bool is_comma = rest->data[0] == ',';
    if (*mark == MARK_NONE) *mark = is_comma ? MARK_COMMA : MARK_POINT;
    digits->text[digits->length++] = '.';
    rest->data++;
    rest->length--;
    size_t fraction = take_digits(rest, digits);
    return is_comma ? whole && fraction : whole || fraction;
}

static void take_exponent(struct text *rest, struct digits *digits) {
    if (!starts_exponent(*rest)) return;
    digits->text[digits->length++] = 'e';
    digits->text[digits->length++] = rest->data[1];
    *rest = (struct text){rest->data + 2, rest->length - 2};
    take_digits(rest, digits);
}

static bool may_be_unit(struct text unit) {
    for (size_t i = 0; i < unit.length; i++) {
        unsigned char c = (unsigned char)unit.data[i];
        if (!isalpha(c) && c < 0x80 && c != '%' && (i == 0 || c != '/')) return false;
    }
    return unit.length <= LONGEST_UNIT && !text_is(unit, "e") && !text_is(unit, "E");
}

/* As the shell's time prints it: 1m30.520s. */
static bool read_minutes(struct text cell, struct number *number) {
    uint64_t minutes;
    if (!text_cut_count(&cell, 'm', &minutes) || cell.length < 2 || cell.data[cell.length - 1] != 's' ||
        !is_digit(cell.data[0]))
        return false;
    struct number seconds;
    if (!number_read((struct text){cell.data, cell.length - 1}, &seconds) || seconds.unit.length)
        return false;
    if (seconds.mark == MARK_COMMA_OR_THOUSANDS) seconds.value /= 1000;
    *number = (struct number){.value = round((60 * (double)minutes + seconds.value) * 1e9) / 1e9,
                              .unit = {cell.data + cell.length - 1, 1}};
    return true;
}

bool number_read(struct text cell, struct number *number) {
    static const short_word infinities[] = {"inf"};
    *number = (struct number){0};
    if (number_read_short(cell, &number->value, &number->mark)) return true;
    if (cell.length == 0 || cell.length > LONGEST_NUMBER) return false;
    if (is_digit(cell.data[0]) && cell.data[cell.length - 1] == 's' && read_minutes(cell, number))
        return true;
    const char *equals = isalpha((unsigned char)cell.data[0]) ? memchr(cell.data, '=', cell.length) : NULL;
    if (equals) text_cut(&cell, '=');
    number->labelled = equals;
    cell = text_trim(cell);
    if (cell.length == 0) return false;
    if (isalpha((unsigned char)cell.data[0]) && (cell.data[0] | 0x20) != 'i') return false;
    bool negative = !is_digit(cell.data[0]) && !text_skip(&cell, "+") &&
                    (text_skip(&cell, "-") || text_skip(&cell, "\xe2\x88\x92"));
    if (cell.length && !is_digit(cell.data[0]) && cell.data[0] != '.') {
        number->value = negative ? -INFINITY : INFINITY;
        return is_one_of(cell, infinities, COUNT_OF(infinities)) || text_is(cell, "Infinity");
    }
    struct digits digits;
    digits.length = 0;
    if (!take_mantissa(&cell, &digits, &number->mark)) return false;
    take_exponent(&cell, &digits);
    while (cell.length && skip_space(&cell)) continue;
    if (text_is(cell, "±")) cell.length = 0; /* the error stands in the next column */
    if (!may_be_unit(cell)) return false;
    digits.text[digits.length] = '\0';
    enum mark ignored;
    if (!number_read_short((struct text){digits.text, digits.length}, &number->value, &ignored))
        number->value = strtod(digits.text, NULL);
    if (negative) number->value = -number->value;
    number->unit = cell;
    return true;
}

bool number_read_plain(struct text cell, double *value) {
    struct number number;
    if (number_read_short(cell, value, &number.mark)) return true;
    for (size_t i = 0; i < cell.length; i++)
        if (!is_digit(cell.data[i]) && !strchr("+-.eE", cell.data[i])) return false;
    if (!number_read(cell, &number) || number.mark == MARK_COMMA || !isfinite(number.value)) return false;
    *value = number.value;
    return true;
}

bool comma_is_decimal(struct text cell, const char *comma) {
    const char *at = cell.data + (cell.data[0] == '-'), *first = at, *end = cell.data + cell.length;
    while (at < end && (is_digit(*at) || at == comma)) at++;
    if (at >= end) return comma > first && comma + 1 < end;
    struct number number;
    size_t whole = (size_t)(comma - cell.data);
    return number_read(cell, &number) && !number.labelled && !memchr(cell.data, '.', whole) &&
           (number.mark == MARK_COMMA || number.mark == MARK_COMMA_OR_THOUSANDS);
}

/* Eight digits as bytes from 0 to 9, the first one lowest, by halving: four and four, two and two, one and
 * one. */
static inline uint64_t eight_digits(uint64_t value) {
    uint64_t high = value / 10000, digits = high | (value - high * 10000) << 32;
    high = digits * 10486 >> 20 & 0x0000007f0000007f;
    digits = high | (digits - high * 100) << 16;
    high = digits * 103 >> 10 & 0x000f000f000f000f;
    return high | (digits - high * 10) << 8;
}

/* Writes them, and returns a bit for each one that is not zero. */
static inline uint32_t write_eight(uint64_t digits, char *to) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t text = htole64(digits + ones * '0');
    memcpy(to, &text, sizeof text);
    return (uint32_t)(((digits + ones * 0x7f) >> 7 & ones) * 0x0102040810204080 >> 56);
}

/* The digits with a zero in place of the point. */
static uint64_t open_gap(uint64_t digits, int decimals) {
    if (decimals > 18) return digits;
    uint64_t fraction = digits % (uint64_t)(int64_t)powers_of_ten[decimals];
    return (digits - fraction) * 10 + fraction;
}

/* Writes up to 18 `digits` with `decimals` of them behind the point, less the zeros that end it. Lengths
 * differ from number to number, so this has no loop. */
static struct text write_decimal(bool negative, uint64_t digits, int decimals, char space[NUMBER_SIZE]) {
    enum { PLACES = 24 };
    const uint64_t eight = 100000000;
    char *all = space + NUMBER_SIZE - PLACES;
    digits = open_gap(digits, decimals);
    uint32_t filled = write_eight(eight_digits(digits % eight), all + 16) << 16;
    if (digits < eight)
        memset(all, '0', 16);
    else
        filled |= write_eight(eight_digits(digits / eight / eight), all) |
                  write_eight(eight_digits(digits / eight % eight), all + 8) << 8;
    int point = PLACES - 1 - decimals;
    filled |= 1U << (point - 1);
    char *first = all + __builtin_ctz(filled), *end = all + 32 - __builtin_clz(filled);
    all[point] = '.';
    first[-1] = '-';
    return (struct text){first - negative, (size_t)(end - first + negative)};
}

struct text number_format_fixed(uint64_t digits, int decimals, char space[NUMBER_SIZE]) {
    return write_decimal(false, digits, decimals, space);
}

/* Most measurements were printed with few digits. A division rounds as strtod does, so it checks them. */
static inline bool find_few_digits(double size, uint64_t *digits, int *decimals) {
    if (!(size < 1e6)) return false;
    *decimals = 1 + (size < 1e5) + (size < 1e4) + (size < 1e3) + (size < 1e2) + (size < 10);
    int64_t nearest = (int64_t)(size * powers_of_ten[*decimals] + 0.5);
    *digits = (uint64_t)nearest;
    return size >= 1e-5 && (double)nearest / powers_of_ten[*decimals] == size;
}

/* A double is mantissa / 2^shift. In the usual range, its decimal digits and their error are exact in
 * 128 bits, which is many times quicker than printing and reading back. */
static bool find_digits(double size, uint64_t *digits, int *decimals) {
    __extension__ typedef unsigned __int128 wide;
    if (!(size >= 1e-5 && size < 1e15)) return false;
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint64_t mantissa = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)1 << 52;
    int exponent = (int)(bits >> 52) - 1022, shift = 53 - exponent;
    /* 1233 / 4096 is just below the logarithm of 2, so this is at most two too small. */
    int first = exponent > 46 ? 0 : (46 - exponent) * 1233 / 4096;
    first += size * powers_of_ten[first] < 1e14;
    first += size * powers_of_ten[first] < 1e14;
    wide scale = (uint64_t)powers_of_ten[first];
    for (*decimals = first; *decimals < first + 3; ++*decimals, scale *= 10) {
        wide exact = mantissa * scale, rounded = (exact + ((wide)1 << (shift - 1))) >> shift;
        wide back = rounded << shift, error = back > exact ? back - exact : exact - back;
        bool gap_is_halved = back < exact && mantissa == (uint64_t)1 << 52;
        *digits = (uint64_t)rounded;
        if (error << (1 + gap_is_halved) < scale) return true;
    }
    return false;
}

struct text number_format(double value, char space[NUMBER_SIZE]) {
    if (isnan(value)) return text_of("");
    double size = fabs(value);
    if (size < 1e18 && size == (double)(int64_t)size)
        return write_decimal(value < 0, (uint64_t)size, 0, space);
    uint64_t digits;
    int decimals;
    if (find_few_digits(size, &digits, &decimals) || find_digits(size, &digits, &decimals))
        return write_decimal(value < 0, digits, decimals, space);
    for (int precision = 15;; precision++) {
        snprintf(space, NUMBER_SIZE, "%.*g", precision, value);
        if (precision == 17 || strtod(space, NULL) == value) return text_of(space);
    }
}
