/* Adds up the rows above a total with a second reader, which follows the first only when one is met. */
#include "common/readers/text/text_reader.h"

static bool open_follower(struct text_reader *reader) {
    if (!reader->follower)
        reader->follower = text_reader_beside(reader->arena, reader, reader->base.setup->reading,
                                              &reader->follower_setup, FOR_TOTALS);
    if (!reader->follower) return false;
    totals_clear(&reader->totals, reader->base.columns.count);
    reader->follower->base.line = 0;
    return text_reader_open(&reader->follower->base, &reader->cutter.splitter.window.source) &&
           reader->follower->base.columns.count == reader->base.columns.count;
}

uint16_t text_reader_total_label(struct text_reader *reader, const struct table_row *row, uint64_t line,
                                 bool is_last) {
    enum summary_kind kind;
    long label = reader->purpose == FOR_TOTALS ? -1 : summary_label(row, is_last, &kind);
    if (label < 0 || text_reader_needs_whole(reader)) return 0;
    if (!reader->follower_is_open && !(reader->follower_is_open = open_follower(reader))) return 0;
    struct text_reader *follower = reader->follower;
    for (struct table_row above; follower->base.line < line;) {
        uint64_t blocks = follower->at.blocks;
        enum table_step step = table_reader_next(&follower->base, &above);
        if (step == TABLE_END || follower->base.line > line) break;
        if (follower->at.blocks != blocks) totals_clear(&reader->totals, row->count);
        if (step == TABLE_ROW && follower->base.line < line)
            totals_add(&reader->totals, &above, (size_t)label);
        if (step == TABLE_FAULT && follower->at.line > line) break;
    }
    if (totals_match(&reader->totals, row, (size_t)label, kind)) return (uint16_t)(label + 1);
    if (kind != SUMMARY_TOTAL) totals_add(&reader->totals, row, (size_t)label);
    return 0;
}
