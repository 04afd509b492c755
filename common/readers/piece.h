/* piece.h: a large file that is nothing but rows is read in pieces, side by side. A piece has the lines that
 * start in it. A reader that meets anything else sets `needs_whole` in its notes, and the caller starts again
 * with whole files. */
#ifndef QSWEEP_READERS_PIECE_H
#define QSWEEP_READERS_PIECE_H

#include "common/readers/lines.h"

enum { PIECE_SIZE = 2 << 20 };

enum cutting { CUT_NOTHING, CUT_TABLE, CUT_JSON_LINES };

/* What the size and the first line of a file give reason to try. Sets `pieces` unless that is nothing. */
enum cutting file_cutting(int descriptor, uint32_t *pieces);
/* The place before the first line of the window's piece. How many lines lie above it is not known, so the
 * lines get numbers that only keep their order. */
struct clean_line piece_start(struct window *window);
/* The offset from which lines belong to the next piece; 0 if the file could not be read there. */
uint64_t piece_end(const struct source *source);
/* The true number of a line, by counting. A true number is left as it is. */
uint64_t piece_true_line(struct source source, uint64_t line);

#endif
