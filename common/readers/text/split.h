/* split.h: takes one record of a window apart, by the fast path or by libcsv. */
#ifndef QSWEEP_READERS_SPLIT_H
#define QSWEEP_READERS_SPLIT_H

#include "common/readers/text/scan.h"
#include "common/readers/window.h"

#include <csv.h>

enum split { SPLIT_END, SPLIT_ROW, SPLIT_OPEN_QUOTE, SPLIT_NUL, SPLIT_TOO_LONG, SPLIT_TOO_WIDE };

struct splitter {
    struct window window;
    struct scan_space *space;
    bool parser_only; /* for the test that holds the fast path equal to libcsv */
    struct csv_parser parser;
    struct buffer parsed;
    size_t parsed_count;
    bool parsed_whole;
};

void splitter_init(struct arena *arena, struct splitter *splitter);
void splitter_free(struct splitter *splitter);
/* Where the result is a fault, the row is that one line, with no cells. */
enum split split_record(struct splitter *splitter, uint64_t offset, char separator, struct table_row *row);

#endif
