/* writer.h: a table on stdout or in a file, in any of the output formats. */
#ifndef QSWEEP_TABLE_WRITER_H
#define QSWEEP_TABLE_WRITER_H

#include "common/table/formats.h"

/* The values of -o and --format; NULL where the option was not given. */
struct table_target {
    const char *path, *format;
};

struct table_writer;

/* An unknown format is a mistake. A file appears under its name only when it is closed whole. */
struct table_writer *table_writer_open(struct arena *arena, struct table_target target,
                                       struct strings columns, struct error *err);
/* One cell for each column, borrowed for the call. A failed write is reported on closing. */
void table_writer_row(struct table_writer *writer, const struct text *cells);
int table_writer_close(struct table_writer *writer, struct error *err);

/* The format that the target gets: the one given, else that of the file's ending, else "table" on a terminal,
 * else "csv". */
const char *table_target_format(struct table_target target);
/* True for the formats that people read: table, markdown and latex. Summaries are shortened and rounded
 * there. */
bool table_target_is_for_reading(struct table_target target);
/* Refuses an unknown format, for a command that has work to do before it opens its writer. */
int table_target_check(struct arena *arena, struct table_target target, struct error *err);

/* For rows that other threads write into memory: the style to use, and where whole rows then go. */
const struct row_style *table_writer_style(const struct table_writer *writer);
void table_writer_rows(struct table_writer *writer, struct text rows);
/* Says which columns were left out for having one value, as NAME=VALUE: above a `table`, below a Markdown
 * table, and in a comment below a LaTeX one. Call it before the first row. */
void table_writer_constants(struct table_writer *writer, struct strings constants);
/* Lets the `table` format leave out the columns that are empty in every row. */
void table_writer_hide_empty(struct table_writer *writer);
/* Closes it and leaves any earlier file of that name as it was. */
void table_writer_discard(struct table_writer *writer);

#endif
