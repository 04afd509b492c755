/* other_table.h: a second table below the one that is being read. */
#ifndef QSWEEP_READERS_OTHER_TABLE_H
#define QSWEEP_READERS_OTHER_TABLE_H

#include "common/readers/text/text_reader.h"

/* Shows the finder a line that is no row. True if it is the first row of `other`. */
bool other_table_feed(struct text_reader *reader, struct clean_line *line, struct layout *other);
/* The same for a line with content. One that `fits` the table at hand needs a convincing header. */
bool other_table_starts(struct text_reader *reader, struct clean_line *line, bool fits, struct layout *other);
/* A table that start or the metrics rule out is skipped. Any other is a second candidate, and a fault. */
enum table_step other_table_enter(struct text_reader *reader, const struct layout *other,
                                  struct clean_line *line);
/* For a line below the end of the table at hand, until its header comes again. */
enum table_step other_table_pass_line(struct text_reader *reader, struct clean_line *line);

#endif
