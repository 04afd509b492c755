/* candidate.h: a reading that may settle a doubt. It is tried on the source before a message offers it. */
#ifndef QSWEEP_READERS_CANDIDATE_H
#define QSWEEP_READERS_CANDIDATE_H

#include "common/readers/text/text_reader.h"

/* A change to a reading. */
struct setting {
    enum { SET_START, SET_STOP, SET_SKIP, SET_SEPARATOR, SET_COLUMNS, SET_CONTEXT } key;
    const char *value; /* for columns, the names between commas */
};

struct settings {
    struct setting *items;
    size_t count;
};

/* What a reading has made of a source. */
struct outcome {
    struct doubt doubt;      /* about the table; the one to settle first */
    struct doubt line_doubt; /* the first about whether a line is a row */
    uint64_t doubts, line_doubts, rows, numbers;
    bool may_have_more_rows; /* one of those lines has the table's shape */
    bool is_table;           /* it has numbers, and no more broken or doubtful lines than rows */
    bool has_vague_context;  /* which gives several blocks one value */
    bool is_scattered;       /* its rows have titles between them, or are single numbers among other lines */
    bool starts_with_names;  /* its first row has a word above a number */
    struct strings titles;   /* of the blocks that differ */
};

/* Lives in its own arena. */
struct candidate {
    struct arena arena;
    struct reading reading;
    struct reader_setup setup;
    struct text_reader *reader;
    struct outcome outcome;
    size_t steps; /* how many settings it has added */
};

/* The reading of `parent` with one more setting, or with none if that is NULL, tried on the source. */
struct candidate *candidate_try(const struct text_reader *parent, const struct setting *setting,
                                struct source source);
/* Tries it on another source. */
void candidate_try_again(struct candidate *candidate, struct source source);
/* Accepts NULL. */
void candidate_free(struct candidate *candidate);

/* So many lines in doubt are better skipped one by one than cut off with stop. */
enum { FEW_LINES = 2 };

/* A few lines may be left in doubt, since only the user can say whether they are rows. */
static inline bool candidate_settles(const struct candidate *candidate) {
    const struct outcome *outcome = &candidate->outcome;
    return outcome->is_table && !outcome->has_vague_context && !outcome->doubts &&
           outcome->line_doubts <= FEW_LINES + outcome->rows / 16;
}

/* The settings that may settle a doubt of the candidate, the likeliest first. They live as long as it does.
 * With `as_repeats`, blocks are pooled and not told apart. */
struct settings candidate_remedies(struct candidate *candidate, struct doubt doubt, bool as_repeats);
enum { MOST_HEADERS = 24 };
/* Lists the lines that may be the header of a table, each text once, and returns their number. */
size_t candidate_list_headers(struct candidate *candidate, struct doubt doubt,
                              struct line_place headers[MOST_HEADERS]);

#endif
