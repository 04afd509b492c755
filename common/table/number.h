/* number.h: the numbers in cells as people and tools write them, and numbers written back exactly. */
#ifndef QSWEEP_TABLE_NUMBER_H
#define QSWEEP_TABLE_NUMBER_H

#include "common/base/text.h"

#include <endian.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* What a number shows about the decimal mark of its column. */
enum mark {
    MARK_NONE,
    MARK_POINT,
    MARK_COMMA,
    MARK_POINT_OR_THOUSANDS, /* 2.816, read as 2.816 */
    MARK_COMMA_OR_THOUSANDS, /* 2,816, read as 2816 */
};

struct number {
    double value;
    struct text unit;
    enum mark mark;
    bool labelled; /* as in "Size = 1000 bytes" */
};

/* Reads 1.5, 1e-3, 1.25D+00, 12,5, 1,362.20, 27.595.520, 1 234, 33.09 W, 1m30.5s, inf and "Size = 8 bytes".
 */
bool number_read(struct text cell, struct number *number);
/* The same for a plain decimal with no unit, label or grouping. */
bool number_read_plain(struct text cell, double *value);
/* True if the cell is a number, and this comma in it may be its decimal mark. */
bool comma_is_decimal(struct text cell, const char *comma);
/* True for an empty cell, nan, N/A, [Not Supported] and their like. */
bool cell_is_missing(struct text cell);
/* True for FAILED, TIMEOUT, Fortran's stars and their like, which stand in place of a number. */
bool cell_is_failure(struct text cell);
/* True for Total and Grand total. */
bool cell_names_a_total(struct text cell);
/* True for those, Mean and the like, with which a spreadsheet's last row may start. */
bool cell_names_a_statistic(struct text cell);
/* True for Checksum, Elapsed and the like, which programs print below a table. */
bool cell_names_a_footer(struct text cell);
/* True for the K of 4K, and its like. */
bool unit_is_multiple(struct text unit);
/* True for ms, %, GB/s and their like. */
bool unit_is_known(struct text unit);

enum { NUMBER_SIZE = 32 };
/* Writes the shortest of 15 to 17 digits that reads back as `value`; nothing for NaN. */
struct text number_format(double value, char space[NUMBER_SIZE]);

/* Writes digits / 10^decimals, for up to 18 digits, with no zeros at the end of the fraction. */
struct text number_format_fixed(uint64_t digits, int decimals, char space[NUMBER_SIZE]);

extern const double powers_of_ten[23];

/* The quick case of number_read. Up to 15 digits and their power of ten are exact as doubles, so one
 * division rounds as strtod does. */
static inline bool number_read_short(struct text cell, double *value, enum mark *mark) {
    const char *at = cell.data, *end = at + cell.length, *point = NULL;
    if (cell.length - 1 >= 15) return false;
    const char *first = at += *at == '-';
    int64_t digits = 0;
    for (; at < end; at++) {
        if ((unsigned char)(*at - '0') <= 9)
            digits = digits * 10 + (*at - '0');
        else if (*at == '.' && !point)
            point = at;
        else
            return false;
    }
    if (end - first == (point != NULL)) return false;
    *value = point ? (double)digits / powers_of_ten[end - point - 1] : (double)digits;
    if (first != cell.data) *value = -*value;
    bool may_group = point && end - point == 4 && (size_t)(point - first - 1) < 3 && *first != '0';
    *mark = may_group ? MARK_POINT_OR_THOUSANDS : point ? MARK_POINT : MARK_NONE;
    return true;
}

/* The same, with no loop, for up to eight characters of a cell that may be read past its end. */
static inline bool number_read_in_row(struct text cell, double *value, enum mark *mark) {
    const uint64_t ones = 0x0101010101010101;
    if (cell.length - 2 >= 7 || cell.data[0] == '-') return number_read_short(cell, value, mark);
    uint64_t digits;
    memcpy(&digits, cell.data, sizeof digits);
    digits = (le64toh(digits) ^ ones * '0') << 8 * (8 - cell.length);
    uint64_t others = ((digits + ones * (0x80 - 10)) | digits) & ones * 0x80, decimals = 0;
    *mark = MARK_NONE;
    if (others) {
        unsigned place = (unsigned)__builtin_ctzll(others) - 7;
        if (others & (others - 1) || (digits >> place & 0xff) != ('.' ^ '0')) return false;
        digits = (digits & ((others >> 7) - 1)) << 8 | (digits & -(others << 1));
        decimals = 7 - place / 8;
        bool may_group = decimals == 3 && cell.length - 5 < 3 && cell.data[0] != '0';
        *mark = may_group ? MARK_POINT_OR_THOUSANDS : MARK_POINT;
    }
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    *value = (double)(uint32_t)(digits * 10000 + (digits >> 32)) / powers_of_ten[decimals];
    return true;
}

#endif
