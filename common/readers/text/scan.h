/* scan.h: the fast path. It takes apart the records that need no parser, and leaves the rest to libcsv. */
#ifndef QSWEEP_READERS_SCAN_H
#define QSWEEP_READERS_SCAN_H

#include "common/table/row.h"

enum { LONGEST_SCANNED = 65000 };

struct scan_space {
    uint16_t starts[LONGEST_SCANNED + 64];
    struct text cells[MOST_COLUMNS + 40];
    char unquoted[16 * 1024];
};

/* Reads the record at the start of a window's `view`. False unless it is one well-formed line with no NUL
 * that ends in the view, and is not very long. */
bool scan_record(struct text view, char separator, struct scan_space *space, struct table_row *row);

#endif
