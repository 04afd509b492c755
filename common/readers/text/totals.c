#include "common/readers/text/totals.h"

#include "common/base/text_id.h"
#include "common/table/number.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

long summary_label(const struct table_row *row, bool is_last, enum summary_kind *kind) {
    static const struct {
        const char *name;
        enum summary_kind kind;
    } names[] = {{"average", SUMMARY_MEAN}, {"avg", SUMMARY_MEAN},   {"mean", SUMMARY_MEAN},
                 {"sum", SUMMARY_SUM},      {"min", SUMMARY_MIN},    {"minimum", SUMMARY_MIN},
                 {"max", SUMMARY_MAX},      {"maximum", SUMMARY_MAX}};
    for (size_t i = 0; i < row->count; i++) {
        struct text cell = row_cell(row, i);
        if (cell.length < 3 || cell.data[0] < 'A') continue;
        *kind = SUMMARY_TOTAL;
        if (cell_names_a_total(cell)) return (long)i;
        cell.length -= cell.data[cell.length - 1] == ':';
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            *kind = names[j].kind;
            if (strlen(names[j].name) == cell.length &&
                strncasecmp(cell.data, names[j].name, cell.length) == 0 &&
                (is_last || *kind == SUMMARY_MEAN || cell.data[0] < 'a'))
                return (long)i;
        }
    }
    return -1;
}

void totals_clear(struct totals *totals, size_t width) {
    if (width > totals->room) {
        totals->room = 2 * width;
        totals->recent = ARENA_NEW(totals->arena, struct column_sum, totals->room);
        totals->all = ARENA_NEW(totals->arena, struct column_sum, totals->room);
    }
    totals->width = width;
    memset(totals->recent, 0, width * sizeof *totals->recent);
    memset(totals->all, 0, width * sizeof *totals->all);
}

/* Half a unit of the last digit. A whole number is taken to be exact. */
static double rounding_error(struct text cell) {
    const char *end = cell.data + cell.length, *at = memchr(cell.data, '.', cell.length);
    if (!at) at = memchr(cell.data, ',', cell.length);
    if (!at) return 0;
    double error = 0.5;
    for (at++; at < end && is_digit(*at); at++) error /= 10;
    if (at + 1 >= end || !strchr("eEdD", *at)) return error;
    char exponent[8] = "";
    memcpy(exponent, at + 1,
           (size_t)(end - at - 1) < sizeof exponent ? (size_t)(end - at - 1) : sizeof exponent - 1);
    return error * pow(10, (double)strtol(exponent, NULL, 10));
}

/* The numbers stand behind the label, unless that is in the last column, as with strace. */
static size_t first_summed(size_t width, size_t label) {
    return label + 1 < width ? label + 1 : 0;
}

static void enter_lead(struct totals *totals, const struct table_row *row, size_t label) {
    uint64_t id = 0;
    for (size_t i = 0; i + 1 < first_summed(totals->width, label); i++)
        id = id * 31 + text_id(row_cell(row, i));
    if (id != totals->lead_id) totals_clear(totals, totals->width);
    totals->lead_id = id;
}

void totals_add(struct totals *totals, const struct table_row *row, size_t label) {
    enter_lead(totals, row, label);
    for (size_t i = first_summed(totals->width, label); i < totals->width; i++) {
        struct number number;
        if (!number_read(row_cell(row, i), &number)) continue;
        double error = rounding_error(row_cell(row, i));
        struct column_sum *sums[] = {&totals->recent[i], &totals->all[i]};
        for (size_t j = 0; j < COUNT_OF(sums); j++) {
            sums[j]->least = sums[j]->count ? fmin(sums[j]->least, number.value) : number.value;
            sums[j]->most = sums[j]->count ? fmax(sums[j]->most, number.value) : number.value;
            sums[j]->value += number.value;
            sums[j]->error += error;
            sums[j]->count++;
        }
    }
}

/* A column that holds a setting equals its total where there is one row, so one row must match throughout. */
static bool matches(const struct column_sum *sums, size_t width, const struct table_row *row, size_t label) {
    size_t numbers = 0, equal = 0;
    for (size_t i = first_summed(width, label); i < width; i++) {
        struct number number;
        if (!sums[i].count || !number_read(row_cell(row, i), &number) || number.value == 0) continue;
        /* Whole numbers in front of the label are often settings, and 1, 2 and 3 add up by chance. */
        if (i < label && rounding_error(row_cell(row, i)) == 0) continue;
        double allowed = sums[i].error + rounding_error(row_cell(row, i)) + 1e-9 * fabs(number.value);
        bool is_equal = fabs(number.value - sums[i].value) <= fmin(allowed, 0.05 * fabs(number.value));
        if (is_equal && sums[i].count > 1) return true;
        numbers++;
        equal += is_equal;
    }
    return numbers && equal == numbers;
}

/* Each number must match, and some column must vary, since a setting is its own mean. */
static bool matches_statistic(const struct column_sum *sums, size_t width, const struct table_row *row,
                              size_t label, enum summary_kind kind) {
    bool varies = false;
    for (size_t i = label + 1; i < width; i++) {
        const struct column_sum *sum = &sums[i];
        struct number number;
        if (!sum->count || !number_read(row_cell(row, i), &number)) continue;
        double count = (double)sum->count,
               allowed = rounding_error(row_cell(row, i)) + 1e-9 * fabs(number.value);
        double expected = kind == SUMMARY_MIN ? sum->least : kind == SUMMARY_MAX ? sum->most : sum->value;
        if (kind == SUMMARY_MEAN) {
            expected /= count;
            allowed = (allowed > 1e-9 * fabs(number.value) ? allowed : 0.5) + sum->error / count;
        }
        if (kind == SUMMARY_SUM) allowed += sum->error;
        if (fabs(number.value - expected) > fmin(allowed, 0.05 * fabs(expected)) &&
            !(sum->least == sum->most && number.value == sum->least))
            return false;
        varies |= sum->least != sum->most;
    }
    return varies;
}

bool totals_match(struct totals *totals, const struct table_row *row, size_t label, enum summary_kind kind) {
    enter_lead(totals, row, label);
    if (kind != SUMMARY_TOTAL)
        return matches_statistic(totals->recent, totals->width, row, label, kind) ||
               matches_statistic(totals->all, totals->width, row, label, kind);
    bool is_total =
        matches(totals->recent, totals->width, row, label) || matches(totals->all, totals->width, row, label);
    memset(totals->recent, 0, totals->width * sizeof *totals->recent);
    return is_total;
}
