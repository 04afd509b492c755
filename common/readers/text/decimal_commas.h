/* decimal_commas.h: the commas of a file with semicolons become points only where its numbers agree. */
#ifndef QSWEEP_READERS_DECIMAL_COMMAS_H
#define QSWEEP_READERS_DECIMAL_COMMAS_H

#include "common/readers/text/table.h"

/* Starts as {{arena}}. */
struct decimal_commas {
    struct buffer is_decimal; /* a byte for each column */
    bool converts;
    bool stay_in_doubt; /* they are decimal, but numbers such as 1.024 keep them from being converted */
};

/* Looks at the first rows. This moves the cutter's window. */
void decimal_commas_decide(struct decimal_commas *commas, const struct text_table *table,
                           struct cutter *cutter, struct strings names);
/* The cells lie in the reader's own memory, and are changed in place. */
void decimal_commas_convert(const struct decimal_commas *commas, struct table_row *row);

#endif
