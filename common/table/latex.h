/* latex.h: a table as a LaTeX tabular. It needs no package, has the rules of booktabs where that is
 * loaded, and is set smaller where it is wider than the line. */
#ifndef QSWEEP_TABLE_LATEX_H
#define QSWEEP_TABLE_LATEX_H

#include "common/table/grid.h"

/* Adds it so that LaTeX prints it as it is. The result has no tab and no line end. */
void latex_add_cell(struct buffer *out, struct text cell);

/* These take lines of such cells, with tabs between them. Each moves `rows` past the line that it adds. */
void latex_add_header(const struct grid *grid, struct text *rows, struct buffer *out);
void latex_add_row(const struct grid *grid, struct text *rows, struct buffer *out);
void latex_add_end(struct buffer *out);

#endif
