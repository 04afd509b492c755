/* table.h: a table that the finder has found: its names and units, and how a line is cut to fit it. */
#ifndef QSWEEP_READERS_TEXT_TABLE_H
#define QSWEEP_READERS_TEXT_TABLE_H

#include "common/readers/reader_parts.h"
#include "common/readers/text/finder.h"

struct text_table {
    struct layout layout;
    struct profile header, model; /* the model is zeroed for a table of text */
    size_t lead, width;           /* the columns are the cells from `lead` up to `width` */
    struct line_place first_line; /* where the rows may start */
    bool has_labels;              /* the header has a rank's label */
    /* The words of these lines, to know them again: */
    struct buffer header_text, upper_text, units_text;
    struct buffer model_label;
    struct aligned_columns columns;
    struct words header_words, rule_words;
    struct built_row names, uppers, units;
};

void text_table_init(struct arena *arena, struct text_table *table);
/* Reads the header of `table->layout`, and gives the reader its columns. `given` replaces the names. With
 * neither, it finds only the table's width. */
bool text_table_take(struct text_table *table, struct cutter *cutter, struct table_reader *reader,
                     struct strings given);
/* Cuts a line. Whatever the fit, the profile is that of the cells or words that the line has. */
enum fit text_table_cut(const struct text_table *table, struct cutter *cutter, struct clean_line *line,
                        struct cut *cut);
/* True if the two are the same but for blanks, quotes and the marks of a comment. */
bool same_words(struct text a, struct text b);
/* True if a longer line ends in a row of an aligned table, with each cell in its place. */
bool text_table_ends_line(const struct text_table *table, struct cutter *cutter, struct text line);
/* Reads the line at a place. */
struct clean_line line_at(struct cutter *cutter, struct line_place place);
/* It reads the source from its start. Above the first line, the number is 0. */
struct clean_line line_above(struct cutter *cutter, struct line_place place);

#endif
