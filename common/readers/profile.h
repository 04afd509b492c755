/* profile.h: which cells of a line are numbers and which are words. */
#ifndef QSWEEP_READERS_PROFILE_H
#define QSWEEP_READERS_PROFILE_H

#include "common/table/row.h"

/* The separator of a table whose cells stand between blanks. */
enum { ALIGNED = ' ' };

/* Holds no pointer, so it outlives the line. */
struct profile {
    size_t count;       /* of cells */
    size_t lead, width; /* the cells before `lead`, and from `width` on, are empty */
    size_t numbers, words;
    size_t absent;                   /* N/A, FAILED and their like */
    size_t labelled;                 /* n = 5 */
    size_t units;                    /* among the words */
    uint64_t number_bits, word_bits; /* for the first 64 cells */
    uint64_t fraction_bits;          /* the numbers among them that have a point or a comma */
    bool has_failure;                /* FAILED and its like */
    bool repeats;                    /* two neighbours are the same word */
    bool has_figures;                /* a phrase ends in a number, as in "step 5" */
    bool has_columns_inside;         /* a cell ends in a wide gap and a number */
    bool starts_with_digit;
    bool phrase;   /* the first cell has several words */
    bool sentence; /* it also reads like "Result: ..." or "n = ..." */
    /* Of the line itself: */
    bool spaced;        /* a blank follows a separator, as in prose */
    bool quoted;        /* it starts with a quote */
    uint32_t raw_width; /* of its second cell, with any blanks */
};

uint32_t raw_width_of(struct text line, char separator);
struct profile profile_of(const struct table_row *row, struct text line, char separator);
/* For cells that were taken for words. */
void profile_count_as_numbers(struct profile *profile, uint64_t bits);

/* A number, with no unit or with a well-known one, or a size such as 4K. */
bool cell_is_number(struct text cell);
bool cell_is_unit(struct text cell);
/* For a first cell, which is not empty. */
bool reads_like_sentence(struct text cell);
/* True for a line of dashes or the like. */
bool line_is_ruled(struct text line);
/* True for an empty line, or one of separators only. */
bool line_is_empty(struct text line);
/* How many bytes at the start make the line a comment; 0 if it is none. */
size_t comment_length(struct text line);
/* True for the lines that profilers start with ==PROF== or ==123==. */
bool line_is_from_profiler(struct text line);

static inline size_t profile_filled(const struct profile *line) {
    return line->numbers + line->words + line->absent + line->labelled;
}
static inline bool profile_has_gaps(const struct profile *line) {
    return profile_filled(line) + line->lead < line->width;
}
/* For names: some of them stand for several columns. */
static inline bool profile_spans_columns(const struct profile *names) {
    return names->repeats || profile_has_gaps(names);
}
static inline bool profile_is_names(const struct profile *line) {
    return line->numbers + line->labelled == 0 && line->words;
}
static inline bool profile_starts_with_number(const struct profile *line) {
    return line->lead < 64 && line->number_bits >> line->lead & 1;
}
/* Separators at the end of a line do not count. */
static inline bool profile_fits(const struct profile *header, const struct profile *row) {
    return row->width <= header->count && row->count >= header->width;
}

#endif
