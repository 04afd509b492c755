/* splits_alike.h: holds the fast path to libcsv, for the unit test and for the fuzzer. */
#ifndef QSWEEP_UNIT_SPLITS_ALIKE_H
#define QSWEEP_UNIT_SPLITS_ALIKE_H

#include "common/readers/text/split.h"

static inline bool rows_alike(const struct table_row *fast, const struct table_row *parsed) {
    if (fast->count != parsed->count || fast->length != parsed->length || fast->lines != parsed->lines ||
        fast->commas != parsed->commas)
        return false;
    for (size_t i = 0; i < fast->count; i++) {
        struct text cell = row_cell(fast, i);
        if (!text_equal(cell, row_cell(parsed, i))) return false;
        bool needs_quotes = cell.length && (memchr(cell.data, '"', cell.length) || cell.data[0] == ' ' ||
                                            cell.data[cell.length - 1] == ' ');
        if (needs_quotes && !fast->needs_care) return false;
    }
    return true;
}

/* `splitters` are two. Adds the number of records that took the fast path to `scanned`. */
static inline bool splits_alike(struct splitter *splitters, struct text text, char separator,
                                size_t *scanned) {
    splitters[1].parser_only = true;
    for (size_t i = 0; i < 2; i++) window_open(&splitters[i].window, source_of(text));
    struct table_row rows[2];
    for (uint64_t offset = 0;; offset += rows[0].length) {
        struct text view = window_from(&splitters[0].window, offset);
        *scanned += view.length && scan_record(view, separator, splitters[0].space, rows);
        enum split split = split_record(&splitters[0], offset, separator, &rows[0]);
        if (split != split_record(&splitters[1], offset, separator, &rows[1])) return false;
        if (split == SPLIT_END) return true;
        if (!rows_alike(&rows[0], &rows[1])) return false;
    }
}

#endif
