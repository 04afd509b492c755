/* writer.h: a table on stdout or in a file, in any of the output formats. */
#ifndef QSWEEP_TABLE_WRITER_H
#define QSWEEP_TABLE_WRITER_H

#include "common/base/text.h"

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

#endif
