/* advice.h: settings that would settle a doubt, worded so that they can be pasted. */
#ifndef QSWEEP_READERS_ADVICE_H
#define QSWEEP_READERS_ADVICE_H

#include "common/readers/reader.h"

struct advice {
    char text[320];
};

/* A pattern for lines that start with the same words, whatever their numbers. */
struct advice pattern_for_kind(struct text line);
/* A pattern for this very line. */
struct advice pattern_for_line(struct text line);
/* `layout = { KEY = "VALUE" }` for a point, and `--KEY 'VALUE'` for a plain file. */
struct advice advise_layout(const struct reader_setup *setup, const char *key, const char *value);
struct advice advise_columns(const struct reader_setup *setup, size_t count);
/* A context that takes from two titles the part in which they differ. */
struct advice advise_context(const struct reader_setup *setup, struct text title, struct text other);

#endif
