/* block.h: cuts many lines in one pass, and gives the bare ones. Those have no quote, control character,
 * padding or comma inside a cell, and not the word "total". */
#ifndef QSWEEP_READERS_TEXT_BLOCK_H
#define QSWEEP_READERS_TEXT_BLOCK_H

#include "common/base/text.h"

enum { SMALLEST_BLOCK = 256, LARGEST_BLOCK = 16384, BLOCK_SPARE_PLACES = 160 };

/* A place counts from the block's `data`, and is the one behind a byte. UINT16_MAX ends a list of them. */
struct block_position {
    const uint16_t *start, *stop; /* the first of each that belongs to a line */
};

enum vectors { VECTORS_AVX512, VECTORS_AVX2, VECTORS_PORTABLE, VECTORS_COUNT };

struct line_block {
    const char *data;
    size_t length;
    struct block_position next;
    const uint16_t *last_start;
    enum vectors widest; /* a limit, for the test that holds all kinds of code to the same lines */
    /* Behind each line end, and each byte that a bare line does not have. */
    uint16_t stops[LARGEST_BLOCK + BLOCK_SPARE_PLACES];
    /* Zero, then those and the places behind separators. */
    uint16_t starts[LARGEST_BLOCK + BLOCK_SPARE_PLACES];
};

/* `view` is a part of a window that starts with a line, and has up to LARGEST_BLOCK bytes. */
void line_block_cut(struct line_block *block, struct text view, char separator);

/* False if the block ends before anything tells what its next line is. */
static inline bool line_block_has_more(const struct line_block *block) {
    return *block->next.stop <= block->length;
}

/* Moves on by the length of a record that was read in another way. */
void line_block_pass(struct line_block *block, size_t length);

/* Moves past the line at `at`, if it is bare, has `count` cells, and ends in CRLF or in LF as told. */
static inline bool line_block_step(const struct line_block *block, struct block_position *at, size_t count,
                                   bool has_crlf) {
    size_t end = *at->stop;
    if (end + has_crlf > block->length || (size_t)(block->last_start - at->start) < count ||
        at->start[count] != end)
        return false;
    const char *last = block->data + end - 1;
    if (last[has_crlf] != '\n' || (has_crlf && *last != '\r') || (end > 1 && last[-1] == ' ')) return false;
    at->start += count + has_crlf;
    at->stop += 1 + has_crlf;
    return true;
}

/* True for a line of a window that a block would not give for its "total". */
bool line_may_name_total(struct text line);

#endif
