/* matrix.h: tables whose columns have whole numbers for names, as in "threads 1 2 4". Such a header has the
 * shape of a row. */
#ifndef QSWEEP_READERS_MATRIX_H
#define QSWEEP_READERS_MATRIX_H

#include "common/readers/text/table.h"

/* True for a line with a name, or none, and then several whole numbers that differ. */
bool matrix_has_names(const struct text_table *table, const struct cut *cut);
/* True if the row is unlike such a line: it has fractions below its numbers, or a number below its name. */
bool matrix_has_row(const struct profile *names, const struct profile *row);
/* The line that heads a matrix, if the table's header may be only its title. Otherwise the number is 0. This
 * moves the window. */
struct line_place matrix_below_title(const struct text_table *table, struct cutter *cutter);

#endif
