/* The fast path: rows that are like the last one need no judging. */
#include "common/readers/text/text_reader.h"

#include "common/table/number.h"

/* Sets how far rows need only a scan: to the end of the view, the last line or the next total. */
void text_reader_allow_plain_rows(struct text_reader *reader) {
    struct progress *at = &reader->at;
    const struct window *window = &reader->cutter.splitter.window;
    const struct text_table *table = &reader->table;
    uint64_t end = window->start + window->length;
    if (table->layout.separator == ALIGNED || table->lead || table->has_labels ||
        reader->witness == NO_WITNESS ||
        (table->model.spaced && !table->header.spaced && at->validity != VALID_CSV && reader->witness) ||
        reader->skip.count || reader->stop.count || reader->contexts.count ||
        reader->base.setup->explanation || at->offset < window->start || at->offset >= end)
        return;
    if (at->no_total_until <= at->offset || at->no_total_from > at->offset) {
        struct text view = {window->data + (at->offset - window->start), (size_t)(end - at->offset)};
        at->no_total_from = at->offset;
        at->no_total_until = at->offset + find_total(view);
    }
    at->plain_until = at->no_total_until < end ? at->no_total_until : end;
    if (at->plain_until > reader->end) at->plain_until = reader->end;
}

#define LETTERS(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (d) << 24)

/* The few first cells that need a closer look even where the line has numbers in place: comments, footers
 * and statistics. Labels change from row to row, so this has no branch. */
static inline bool starts_oddly(struct text label) {
    typedef uint32_t starts __attribute__((vector_size(16)));
    uint32_t word;
    memcpy(&word, label.data, sizeof word);
    word = le32toh(word);
    uint32_t four = word | 0x20202020, three = (word | 0x202000) & 0xffffff, one = word & 0xff;
    starts hits = ((starts){four, four, four, four} ==
                   (starts){LETTERS('c', 'h', 'e', 'c'), LETTERS('e', 'l', 'a', 'p'),
                            LETTERS('w', 'a', 'l', 'l'), LETTERS('a', 'v', 'e', 'r')}) |
                  ((starts){three, three, three, three | 0x20} ==
                   (starts){LETTERS('M', 'i', 'n', 0), LETTERS('M', 'a', 'x', 0), LETTERS('S', 'u', 'm', 0),
                            LETTERS('a', 'v', 'g', 0)}) |
                  ((starts){four, one, one, one} == (starts){LETTERS('m', 'e', 'a', 'n'), '#', '=', '#'});
    uint64_t halves[2];
    memcpy(halves, &hits, sizeof halves);
    return halves[0] | halves[1];
}

/* The quick test that nearly every row passes. */
static inline bool is_like_last_row(const struct text_reader *reader, const struct table_row *row) {
    const struct text_table *table = &reader->table;
    if (row->count != table->model.count) return false;
    for (size_t i = table->width; i < row->count; i++)
        if (row_cell(row, i).length) return false;
    struct text witness = row_cell(row, reader->witness), label = row_cell(row, 0);
    if (!witness.length ||
        !(is_digit(witness.data[0]) || (witness.data[0] == '-' && is_digit(witness.data[1]))) ||
        (label.length ? starts_oddly(label) : !reader->at.had_nameless_row || reader->at.last_was_total))
        return false;
    for (uint64_t bits = reader->label_bits; bits; bits &= bits - 1)
        if (starts_oddly(row_cell(row, (size_t)__builtin_ctzll(bits)))) return false;
    if (!row->has_blanks) return true;
    bool is_alike = row->padded ? table->model.spaced || reader->witness == 0 : !table->model.spaced;
    return is_alike && (table->model.sentence || !label.length || !reads_like_sentence(label)) &&
           cell_is_number(witness);
}

enum table_step text_reader_next(struct table_reader *base, struct table_row *row) {
    struct text_reader *reader = (struct text_reader *)base;
    struct progress *at = &reader->at;
    struct splitter *splitter = &reader->cutter.splitter;
    if (at->offset >= at->plain_until) return text_reader_judge_next(reader, row);
    struct text view = {splitter->window.data + (at->offset - splitter->window.start),
                        (size_t)(at->plain_until - at->offset)};
    if (!scan_record(view, reader->table.layout.separator, splitter->space, row) ||
        !is_like_last_row(reader, row))
        return text_reader_judge_next(reader, row);
    bool is_last = view.length - row->length <= NEAR_END && at->around.rows;
    if (is_last &&
        (reader->label_bits || !row_cell(row, 0).length || cell_names_a_statistic(row_cell(row, 0))))
        return text_reader_judge_next(reader, row);
    base->line = at->line++;
    at->offset += row->length;
    at->around.rows++;
    at->last_was_total = at->around.had_gap = false;
    row->count = reader->table.width;
    if (row->commas && reader->commas.converts) decimal_commas_convert(&reader->commas, row);
    return TABLE_ROW;
}
