/* text_reader.h: the reader of tables in text, as its parts share it. open.c finds the table, known_start.c
 * spares that search, rows.c judges the lines below its header, doubt.c words what they cannot decide, and
 * plain_rows.c takes those that need no judging. */
#ifndef QSWEEP_READERS_TEXT_READER_H
#define QSWEEP_READERS_TEXT_READER_H

#include "common/readers/text/block.h"
#include "common/readers/text/decimal_commas.h"
#include "common/readers/text/doubt.h"
#include "common/readers/text/judge.h"
#include "common/readers/text/long_log.h"
#include "common/readers/text/titles.h"
#include "common/readers/text/totals.h"

enum region {
    IN_TABLE,
    PAST_STOP,      /* until the header comes again */
    IN_OTHER_TABLE, /* likewise */
    IN_REFUSED,     /* likewise, after a fault that has said so */
};

/* How far the rows have been read. */
struct progress {
    uint64_t offset, line; /* of the next line */
    enum region region;
    struct layout other; /* that table */
    uint64_t other_rows;
    bool other_has_ended, other_is_indented;
    struct surroundings around;
    enum { NOT_CHECKED, VALID_CSV, NOT_CSV } validity;
    uint64_t skipped_since_row;
    struct line_place first_skipped;
    bool had_line_doubt, lines_are_settled; /* the latter by the setting that was offered for the first */
    bool is_looking_ahead;                  /* for a doubt about the whole table, before any row is given */
    struct line_place subtitle;             /* the title between the header, if any, and the first row */
    uint64_t blocks;                        /* how often the header has come */
    bool last_was_total;
    bool has_subtitle; /* rows have gone on below a blank line and one other, as those of another table would
                        */
    bool had_nameless_row, first_row_after_blank, last_gap_was_empty;
    bool finder_is_fed; /* with the lines since the last row */
    /* Rows that end by this offset need nothing but a scan; 0 if the next one needs more. */
    uint64_t plain_until;
    size_t block_size; /* of the last block; it grows while no line needs judging */
    bool is_in_block;
};

/* What a search that found no table has seen of JSON. */
enum json_sighting {
    JSON_UNSEEN,
    JSON_FIRST, /* the source starts with it, and the search has ended there */
    JSON_AMONG_LOGS,
};

enum purpose { FOR_ROWS, FOR_TOTALS, FOR_CANDIDATE };

struct text_reader {
    struct table_reader base;
    struct arena *arena;
    struct patterns start, stop, skip, contexts;
    struct strings expected;
    char separator;            /* as given, or 0 */
    struct finder_hints hints; /* with which the table was found */
    struct cutter cutter;
    struct finder *finder;
    struct text_table table;
    struct titles titles;
    struct long_log log;
    struct buffer known_start; /* the header and first row of the last source, if it began with them */
    bool known_row_is_plain;   /* that row needs no judging */
    bool heeds_numbers;        /* a setting or --explain has to see each line */
    struct decimal_commas commas;
    uint64_t label_bits; /* the columns after the first in which a row may be named Average */
    size_t witness;      /* a column of numbers: a line with a number there is no header and no prose */
    struct progress at;
    struct line_block *block;
    uint64_t end; /* of the piece */
    enum json_sighting json;
    bool looks_past_json;
    enum purpose purpose;
    struct doubt doubt; /* the last one */
    struct offers *offers;
    /* For totals: */
    struct text_reader *follower;
    struct reader_setup follower_setup;
    struct totals totals;
    bool follower_is_open;
};

#define NO_WITNESS SIZE_MAX

/* A reader for a second look at the sources of `parent`. It fills `setup`, and gives no advice. NULL if the
 * reading has a bad pattern. */
struct text_reader *text_reader_beside(struct arena *arena, const struct text_reader *parent,
                                       const struct reading *reading, struct reader_setup *setup,
                                       enum purpose purpose);
bool text_reader_open(struct table_reader *base, const struct source *source);
enum table_step text_reader_next(struct table_reader *base, struct table_row *row);
/* The same, but it judges each line. */
enum table_step text_reader_judge_next(struct text_reader *reader, struct table_row *row);
/* Goes to the first row, and counts the lines above it. */
void text_reader_rewind(struct text_reader *reader);
/* Moves `line` on to the next one that the finder has to see. */
bool text_reader_advance_search(struct text_reader *reader, struct clean_line *line);
/* Counts a line that is no row, and tells --explain why. */
void text_reader_skip_line(struct text_reader *reader, const struct clean_line *line, const char *why);
/* The `total_label` of a row that has only the table's columns. */
uint16_t text_reader_total_label(struct text_reader *reader, const struct table_row *row, uint64_t line,
                                 bool is_last);
/* Lets the rows from here on take the fast path, where the table allows it. */
void text_reader_allow_plain_rows(struct text_reader *reader);
/* True if the next row takes it. */
bool text_reader_next_is_plain(struct text_reader *reader);
/* True if the source starts like the last one, whose table it then has. The reader is at its first row. */
bool known_start_take(struct text_reader *reader, struct text head);
void known_start_remember(struct text_reader *reader);
bool text_reader_accepts_at_sight(const struct table_reader *base, struct text whole);
/* True if the header is the first line of a file, and every record has as many cells. Moves the window. */
bool text_reader_is_csv(struct text_reader *reader);
/* True, after noting it, if the source is a piece, which cannot tell what lies above it. */
bool text_reader_needs_whole(struct text_reader *reader);

#endif
