/* scan.h: the fast path. It takes apart the records that need no parser, and leaves the rest to libcsv. */
#ifndef QSWEEP_TABLE_SCAN_H
#define QSWEEP_TABLE_SCAN_H

#include "common/table/row.h"

struct scan_space {
    uint32_t starts[MOST_COLUMNS + 40];
    struct text cells[MOST_COLUMNS + 40];
};

/* Reads the record at the start of a window's `view`. False if it does not end in the view, or if a cell
 * holds a separator, a quote, a line end or a NUL. */
bool scan_record(struct text view, char separator, struct scan_space *space, struct table_row *row);

#endif
