/* sentence.h: a quick test for the lines of a log that can be no row. */
#ifndef QSWEEP_READERS_SENTENCE_H
#define QSWEEP_READERS_SENTENCE_H

#include "common/base/text.h"

/* What a row of the table at hand has, if it is aligned or has one column, since a sentence may have as
 * much. Otherwise zeroed. */
struct row_size {
    size_t cells, numbers;
};

/* A sentence has single blanks, far more words than numbers, and no cell between separators that is a value.
 * Returns its length with its line end, or 0 if `view`, which lies in a window, starts with no whole one. */
size_t sentence_length(struct text view, struct row_size row);

#endif
