#include "common/readers/text/decimal_commas.h"

#include "common/base/byte_masks.h"
#include "common/table/number.h"

#include <strings.h>

enum { SAMPLED_LINES = 200 };

static bool names_a_list(const char *name) {
    static const char *const words[] = {"cpus",  "cores", "gpus",     "devices", "ranks",
                                        "nodes", "list",  "affinity", "ids"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *at = strcasestr(name, words[i]);
        if (at && !at[strlen(words[i])]) return true;
    }
    return false;
}

void decimal_commas_decide(struct decimal_commas *commas, const struct text_table *table,
                           struct cutter *cutter, struct strings names) {
    commas->converts = commas->stay_in_doubt = false;
    if (table->layout.separator != ';') return;
    commas->is_decimal.length = 0;
    char *is_decimal = buffer_reserve(&commas->is_decimal, names.count);
    for (size_t i = 0; i < names.count; i++) is_decimal[i] = (char)!names_a_list(names.items[i]);
    unsigned marks = 0;
    struct clean_line line = line_before(table->first_line.offset, table->first_line.number);
    for (size_t seen = 0; seen < SAMPLED_LINES && cutter_advance(cutter, &line); seen++) {
        struct table_row row;
        uint64_t offset = line.offset + (line.labelled.length - line.text.length);
        if (split_record(&cutter->splitter, offset, ';', &row) != SPLIT_ROW || row.count < table->width)
            continue;
        for (size_t i = 0; i < names.count; i++) {
            struct text cell = row_cell(&row, table->lead + i);
            struct number number;
            bool is_number = number_read(cell, &number);
            if (is_number && is_decimal[i]) marks |= 1U << number.mark;
            const char *comma = memchr(cell.data, ',', cell.length);
            if (comma && is_digit(cell.data[0]) && !comma_is_decimal(cell, comma)) {
                is_decimal[i] = false;
                marks |= is_number && number.mark == MARK_COMMA ? 1U << MARK_POINT_OR_THOUSANDS : 0;
            }
        }
    }
    bool are_decimal = marks >> MARK_COMMA & 1 && !(marks >> MARK_POINT & 1);
    commas->stay_in_doubt = are_decimal && marks >> MARK_POINT_OR_THOUSANDS & 1;
    commas->converts = are_decimal && !commas->stay_in_doubt;
}

/* Where it stands; 0 if the cell is no number with a decimal comma. */
static inline size_t find_decimal_comma(struct text cell) {
    if (cell.length <= STEP) {
        step_bytes bytes = step_at(cell.data);
        unsigned all = (1U << cell.length) - 1, commas = mask_of(bytes_equal(bytes, ',')) & all;
        unsigned digits = mask_of(bytes_up_to(bytes - '0', 9)) & all;
        if (!commas) return 0;
        bool is_between_digits = commas & digits << 1 & digits >> 1;
        if ((commas | digits) == all && !(commas & (commas - 1)) && is_between_digits)
            return (size_t)__builtin_ctz(commas);
    }
    if (!is_digit(*cell.data) && *cell.data != '-' && *cell.data != '+') return 0;
    size_t comma = text_position(cell, ',');
    return comma < cell.length && comma_is_decimal(cell, cell.data + comma) ? comma : 0;
}

void decimal_commas_convert(const struct decimal_commas *commas, struct table_row *row) {
    /* Copies, which the writes to the cells cannot change. */
    const struct table_row own = *row;
    const char *is_decimal = commas->is_decimal.data;
    uint32_t left = own.commas;
    for (size_t i = 0; i < own.count && left; i++) {
        struct text cell = row_cell(&own, i);
        size_t comma = is_decimal[i] ? find_decimal_comma(cell) : 0;
        if (!comma) continue;
        ((char *)cell.data)[comma] = '.';
        left--;
    }
    row->commas = left;
}
