/* The fast path: rows that are like the last one need no judging. */
#include "common/readers/text/text_reader.h"

#include "common/base/byte_masks.h"
#include "common/table/number.h"

/* Sets how far rows need only a scan: to the end of the view or of the piece. */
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
    at->is_in_block = false;
    at->block_size = 0;
    at->plain_until = end < reader->end ? end : reader->end;
}

#define LETTERS(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (d) << 24)

/* The few first cells that need a closer look even where the line has numbers in place: comments, footers
 * and statistics. Labels change from row to row, so this has no branch. */
static inline bool starts_oddly(struct text label) {
    typedef uint32_t starts __attribute__((vector_size(16)));
    uint32_t word;
    memcpy(&word, label.data, sizeof word);
    /* These bits do not count: the case of a letter, and the bytes behind a short word. */
    const uint32_t four = 0x20202020, three = 0xff202020, capital = 0xff202000, one = 0xffffff00;
    starts words = (starts){0} + le32toh(word);
    starts hits =
        ((words | four) == (starts){LETTERS('c', 'h', 'e', 'c'), LETTERS('e', 'l', 'a', 'p'),
                                    LETTERS('w', 'a', 'l', 'l'), LETTERS('a', 'v', 'e', 'r')}) |
        ((words | capital) == ((starts){LETTERS('M', 'i', 'n', 0), LETTERS('M', 'a', 'x', 0),
                                        LETTERS('S', 'u', 'm', 0), LETTERS('S', 'u', 'm', 0)} |
                               capital)) |
        ((words | (starts){four, three, one, one}) ==
         (starts){LETTERS('m', 'e', 'a', 'n'), LETTERS('a', 'v', 'g', 0) | three, '#' | one, '=' | one});
    return mask_of((step_bytes)hits);
}

static inline bool has_blank(struct text cell) {
    if (cell.length > STEP) return memchr(cell.data, ' ', cell.length);
    return mask_of(bytes_equal(step_at(cell.data), ' ')) & ((1U << cell.length) - 1);
}

static __attribute__((noinline)) bool is_no_prose(const struct text_reader *reader, bool is_padded,
                                                  struct text label, struct text witness) {
    const struct profile *model = &reader->table.model;
    bool is_alike = is_padded ? model->spaced || reader->witness == 0 : !model->spaced;
    return is_alike && (model->sentence || !label.length || !reads_like_sentence(label)) &&
           cell_is_number(witness);
}

/* The quick test that nearly every row passes. */
static inline __attribute__((always_inline)) bool is_like_last_row(const struct text_reader *reader,
                                                                   const struct table_row *row) {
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
    return !(row->padded || has_blank(label) || has_blank(witness)) ||
           is_no_prose(reader, row->padded, label, witness);
}

static struct text plain_view(const struct text_reader *reader) {
    const struct window *window = &reader->cutter.splitter.window;
    return (struct text){window->data + (reader->at.offset - window->start),
                         (size_t)(reader->at.plain_until - reader->at.offset)};
}

static void cut_block(struct text_reader *reader) {
    struct progress *at = &reader->at;
    struct text view = plain_view(reader);
    if (at->block_size < LARGEST_BLOCK) at->block_size = at->block_size ? 2 * at->block_size : SMALLEST_BLOCK;
    if (view.length > at->block_size) view.length = at->block_size;
    line_block_cut(reader->block, view, reader->table.layout.separator);
    at->is_in_block = line_block_has_more(reader->block);
}

/* Makes the block's next lines ready, as far as they are bare and like the last row. The last line of a
 * source needs a closer look. */
static void make_rows_ready(struct text_reader *reader) {
    struct progress *at = &reader->at;
    struct line_block *block = reader->block;
    const uint16_t *first = block->next.start;
    size_t count = reader->table.model.count, left = (size_t)(at->plain_until - at->offset), rows = 0;
    bool has_crlf = block->data[*block->next.stop - 1] == '\r';
    struct block_position taken = block->next;
    for (struct block_position next = taken; line_block_step(block, &next, count, has_crlf);
         taken = next, rows++) {
        const struct table_row row = {.data = block->data, .starts = taken.start, .count = count};
        if ((size_t)(*next.start - *first) + NEAR_END >= left || !is_like_last_row(reader, &row)) break;
    }
    block->next = taken;
    reader->base.ready = (struct ready_rows){.data = block->data,
                                             .starts = first,
                                             .stride = count + has_crlf,
                                             .width = reader->table.width,
                                             .count = rows};
    at->offset += (size_t)(*taken.start - *first);
    at->line += rows;
    at->around.rows += rows;
}

/* Takes a row that is like the last one, but that no block has given. */
static bool scan_alone(struct text_reader *reader, struct table_row *row) {
    struct progress *at = &reader->at;
    struct text view = plain_view(reader);
    if (!scan_record(view, reader->table.layout.separator, reader->cutter.splitter.space, row) ||
        !is_like_last_row(reader, row) || line_may_name_total((struct text){view.data, row->length}))
        return false;
    bool is_last = view.length - row->length <= NEAR_END && at->around.rows;
    return !is_last ||
           !(reader->label_bits || !row_cell(row, 0).length || cell_names_a_statistic(row_cell(row, 0)));
}

bool text_reader_next_is_plain(struct text_reader *reader) {
    struct table_row row;
    return reader->at.offset < reader->at.plain_until && scan_alone(reader, &row);
}

/* Below a bare line, more of them are likely. */
static void prepare_next_rows(struct text_reader *reader, const struct table_row *row) {
    struct progress *at = &reader->at;
    if (at->is_in_block) line_block_pass(reader->block, row->length);
    at->is_in_block = at->is_in_block && line_block_has_more(reader->block);
    bool is_bare = !row->cells && !row->commas && row->length < LARGEST_BLOCK / 8;
    if (!at->is_in_block && is_bare && at->offset + 2 * (uint64_t)row->length < at->plain_until)
        cut_block(reader);
    if (at->is_in_block) make_rows_ready(reader);
}

enum table_step text_reader_next(struct table_reader *base, struct table_row *row) {
    struct text_reader *reader = (struct text_reader *)base;
    struct progress *at = &reader->at;
    if (at->offset >= at->plain_until || !scan_alone(reader, row)) return text_reader_judge_next(reader, row);
    base->line = at->line++;
    at->offset += row->length;
    at->around.rows++;
    at->last_was_total = at->around.had_gap = false;
    prepare_next_rows(reader, row);
    row->count = reader->table.width;
    if (row->commas && reader->commas.converts) decimal_commas_convert(&reader->commas, row);
    return TABLE_ROW;
}
