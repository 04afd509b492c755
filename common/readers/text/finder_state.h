/* finder_state.h: what the finder remembers, shared by its halves for delimited and for aligned lines. */
#ifndef QSWEEP_READERS_FINDER_STATE_H
#define QSWEEP_READERS_FINDER_STATE_H

#include "common/readers/text/finder.h"
#include "common/table/number.h"

enum {
    MOST_CHAINS = 8,
    KEPT_OF_CHAIN = 4,
    MOST_HEADINGS = 4,
    CONVINCING_LINES = 64,
    NEAR = 4,  /* lines with content from a header to its first row, where only their counts agree */
    FAR = 200, /* where they are in line */
};

struct name_line {
    struct line_place place;
    struct profile profile;
    uint64_t first_name; /* its id */
    uint64_t content;    /* its number among the lines with content */
    bool after_blank;
};

/* Lines of names with one delimited shape: the first two, and the last two. */
struct chain {
    char separator;
    bool is_comment;
    struct name_line lines[KEPT_OF_CHAIN];
    size_t length;
};

/* A line of names between blanks. */
struct heading {
    struct buffer text, rule_text;
    struct line_place place, rule, units;
    uint64_t content, last_content; /* the latter counts its units too */
    bool after_blank, is_prose, is_comment;
    bool is_sentence; /* like one, but for its wide gaps; only a row in line right below makes it a header */
    bool has_colon, has_wide_gap;
    size_t word_count;
};

/* Lines of numbers with one shape and no header. */
struct run {
    struct layout layout;
    struct profile profile;
    uint64_t rows, last_content;
    bool ends_in_blank, ends_in_rule;
};

struct finder {
    struct cutter *cutter;
    struct words header_words, rule_words;
    struct aligned_columns columns;
    struct heading headings[MOST_HEADINGS]; /* the latest first */
    struct buffer weak_label;
    struct chain chains[MOST_CHAINS];
    /* All from here on starts zeroed. */
    struct finder_hints hints;
    size_t chain_count, heading_count;
    uint64_t content, record_end;
    bool after_blank, in_json, has_started;
    struct run run, longest_run;
    struct layout weak, ragged, one_column;
    struct line_place lone_name;
    uint64_t lone_content, lone_words, weak_header;
};

/* Log lines start so, and few headers. */
static inline bool is_date_or_time(struct text word) {
    return word.length > 4 && is_digit(word.data[0]) && is_digit(word.data[word.length - 1]);
}

static inline bool is_told(const struct finder *finder) {
    return finder->hints.start || finder->hints.expected.count;
}

/* For a line of numbers that has no header. */
void finder_add_to_run(struct finder *finder, const struct clean_line *line, char separator,
                       const struct profile *row);
/* Sets `rows_above` if such lines put the layout's header in doubt. */
void finder_note_rows_above(const struct finder *finder, const struct profile *row, struct layout *layout);

enum verdict { NOT_DELIMITED, DELIMITED, FIRST_ROW };
enum verdict finder_feed_delimited(struct finder *finder, struct clean_line *line, struct layout *layout);
/* True if the line is a first row. */
bool finder_feed_aligned(struct finder *finder, const struct clean_line *line, bool is_delimited,
                         struct layout *layout);

#endif
