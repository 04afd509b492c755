#include "aggregate/stats/statistics.h"
#include "common/table/number.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static bool reads_as(const char *cell, double value, const char *unit, enum mark mark) {
    struct number number;
    return number_read(text_of(cell), &number) && number.value == value && text_is(number.unit, unit) &&
           number.mark == mark;
}

static void marks_and_units_are_told_from_the_digits(void) {
    CHECK(reads_as("1,362.20", 1362.2, "", MARK_POINT));
    CHECK(reads_as("1,234,567", 1234567, "", MARK_POINT));
    CHECK(reads_as("27.595.520", 27595520, "", MARK_COMMA));
    CHECK(reads_as("1.500,5", 1500.5, "", MARK_COMMA));
    CHECK(reads_as("65,77", 65.77, "", MARK_COMMA));
    CHECK(reads_as("0,816", 0.816, "", MARK_COMMA));
    CHECK(reads_as("1,810E-02", 0.0181, "", MARK_COMMA));
    CHECK(reads_as("2,816", 2816, "", MARK_COMMA_OR_THOUSANDS));
    CHECK(reads_as("2.816", 2.816, "", MARK_POINT_OR_THOUSANDS));
    CHECK(reads_as("2.816ms", 2.816, "ms", MARK_POINT_OR_THOUSANDS));
    CHECK(reads_as("-1 234,5 GB/s", -1234.5, "GB/s", MARK_COMMA));
    CHECK(reads_as("Size = 1000 bytes", 1000, "bytes", MARK_NONE));
}

static void what_only_starts_like_a_number_is_none(void) {
    static const char *const cells[] = {"",      "-",  ".",   "1.2.3", "0x10", "12:30", "2027-01-02",
                                        "1,2,3", "1e", "1e+", "1 2",   "nan",  "5,"};
    struct number number;
    for (size_t i = 0; i < COUNT_OF(cells); i++) CHECK(!number_read(text_of(cells[i]), &number));
}

static void the_quick_readings_agree_with_strtod(void) {
    for (size_t i = 0; i < 300000; i++) {
        char cell[48] = "", *end;
        size_t length = 1 + random_below(i % 2 ? 9 : 20);
        for (size_t j = 0; j < sizeof cell - 1; j++)
            cell[j] = "01234567890123456789012345678901234..-/:\xb0"[random_below(41)];
        struct text text = {cell, length};
        double quick = 0, in_row = 0;
        enum mark quick_mark = MARK_NONE, row_mark = MARK_NONE;
        bool is_quick = number_read_short(text, &quick, &quick_mark);
        CHECK(number_read_in_row(text, &in_row, &row_mark) == is_quick);
        cell[length] = '\0';
        double exact = strtod(cell, &end), plain;
        CHECK(is_quick == (!*end && length <= 15));
        if (is_quick) CHECK(quick == exact && in_row == exact && quick_mark == row_mark);
        if (!*end) CHECK(number_read_plain(text, &plain) && plain == exact);
    }
}

static void a_written_number_reads_back_and_is_short(void) {
    char space[NUMBER_SIZE], copy[NUMBER_SIZE + 1];
    for (size_t i = 0; i < 200000; i++) {
        double value = ldexp(i % 50 ? random_fraction() - 0.5 : 1, (int)random_below(140) - 60);
        snprintf(copy, sizeof copy, "%.*s", TEXT_ARGS(number_format(value, space)));
        CHECK(strtod(copy, NULL) == value);
    }
    CHECK(text_is(number_format(0.1, space), "0.1") && text_is(number_format(-1048576, space), "-1048576"));
    CHECK(text_is(number_format(0.1 + 0.2, space), "0.30000000000000004") &&
          text_is(number_format(NAN, space), ""));
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void statistics_match_sorting_and_ignore_the_order(void) {
    static double values[500], sorted[500];
    for (size_t round = 0; round < 2000; round++) {
        size_t count = 2 + random_below(round % 4 ? 10 : 499);
        long double sum = 0, squares = 0;
        for (size_t i = 0; i < count; i++)
            sum += sorted[i] = values[i] = round % 3 ? random_fraction() : (double)random_below(3);
        for (size_t i = 0; i < count; i++) squares += (values[i] - sum / count) * (values[i] - sum / count);
        qsort(sorted, count, sizeof *sorted, compare_values);
        struct statistics found = statistics_of(values, count);
        CHECK(found.min == sorted[0] && found.max == sorted[count - 1]);
        CHECK(found.median == (sorted[count / 2] + sorted[(count - 1) / 2]) / 2);
        CHECK(fabsl(found.mean - sum / count) < 1e-15 &&
              fabsl(found.stddev - sqrtl(squares / (count - 1))) < 1e-15);
        struct statistics again = statistics_of(sorted, count);
        CHECK(again.mean == found.mean && again.stddev == found.stddev && again.median == found.median);
    }
}

static void statistics_hold_for_huge_tiny_and_close_values(void) {
    struct statistics close = statistics_of((double[]){1e15 + 1, 1e15 + 2, 1e15 + 4}, 3);
    CHECK(fabs(close.stddev - sqrt(7.0 / 3)) < 1e-15);
    struct statistics huge = statistics_of((double[]){1.7e308, 1.5e308}, 2);
    CHECK(fabs(huge.mean / 1.6e308 - 1) < 1e-15 && huge.median == huge.mean && isfinite(huge.stddev));
    CHECK(statistics_of((double[]){0x1p-1070, 0x3p-1070}, 2).mean == 0x2p-1070);
    CHECK(isnan(statistics_of((double[]){5}, 1).stddev) && isnan(statistics_of(NULL, 0).mean));
}

int main(void) {
    RUN(marks_and_units_are_told_from_the_digits);
    RUN(what_only_starts_like_a_number_is_none);
    RUN(the_quick_readings_agree_with_strtod);
    RUN(a_written_number_reads_back_and_is_short);
    RUN(statistics_match_sorting_and_ignore_the_order);
    RUN(statistics_hold_for_huge_tiny_and_close_values);
    return unit_finish();
}
