/* profile.h: what a line looks like, which is all there is to tell a header, a row and a log line apart. */
#ifndef QSWEEP_READERS_PROFILE_H
#define QSWEEP_READERS_PROFILE_H

#include "common/readers/split.h"

enum line_kind {
    LINE_CONTENT,
    LINE_BLANK,   /* or only separators, or a ruled line */
    LINE_COMMENT, /* it starts with # */
    LINE_TOOL,    /* it starts like ==PROF== */
};

/* Holds no pointer, so it outlives the window's view. */
struct profile {
    uint64_t offset, next;
    uint32_t lines;
    enum line_kind kind;
    enum split split;
    size_t count;       /* of cells */
    size_t lead, width; /* the cells before `lead`, and from `width` on, are empty */
    size_t numbers, words, absent /* N/A and its like */, labelled /* n = 5 */, units /* among the words */;
    uint64_t number_bits, word_bits; /* for the first 64 cells */
    bool spaced;                     /* a blank follows the first separator, as in prose */
    bool sentence;                   /* the first cell reads like the start of a log line */
    bool phrase;                     /* the first cell has several words */
    bool quoted, closed_early;       /* it starts with a quote; it also ends in a quote and a separator */
    bool unended;
};

enum line_kind line_kind_of(struct text line, char separator);
/* Where a comment's words start. */
size_t comment_start(struct text line);

/* False at the end. A comment is profiled from its first word. Leaves the line's cells in `row`. */
bool profile_line(struct splitter *splitter, uint64_t offset, char separator, struct profile *profile,
                  struct table_row *row);
/* The same for the next line with content. */
bool profile_content(struct splitter *splitter, uint64_t offset, char separator, struct profile *profile);

/* A number, with no unit or with a well-known one. */
bool cell_is_number(struct text cell);
bool reads_like_sentence(struct text cell);
/* Two neighbours are the same, and not empty. */
bool row_repeats_a_cell(const struct table_row *row);

static inline bool splits_at_blanks(char separator) {
    return separator == ANY_BLANKS || separator == WIDE_BLANKS;
}
static inline size_t profile_filled(const struct profile *line) {
    return line->numbers + line->words + line->absent + line->labelled;
}
static inline bool profile_is_names(const struct profile *line) {
    return line->numbers + line->labelled == 0 && line->words > line->absent;
}
/* ncu leaves out the cells that do not apply to a row, and ends the row with a separator. */
static inline bool profile_is_closed_early(const struct profile *header, const struct profile *row) {
    return header->quoted && row->closed_early && row->count < header->width &&
           2 * row->count > header->width;
}
static inline bool profile_fits(const struct profile *header, const struct profile *row) {
    return (row->width <= header->count && row->count >= header->width) ||
           profile_is_closed_early(header, row);
}

#endif
