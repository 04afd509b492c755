/* advice.h: patterns and settings, worded so that they can be pasted. */
#ifndef QSWEEP_READERS_ADVICE_H
#define QSWEEP_READERS_ADVICE_H

#include "common/readers/reader.h"

/* A pattern has no quote and no backslash, so that Lua and the shell both take it as it is. */
struct advice {
    char text[320];
};

/* A pattern for lines that start with the same words, whatever their numbers. */
struct advice pattern_for_kind(struct text line);
/* A pattern for the first few words of a header. */
struct advice pattern_for_start(struct text line);
/* A pattern for this very line. */
struct advice pattern_for_line(struct text line);

/* How a pattern knows titles. Its group takes the part in which they differ. */
enum title_mark { BY_FRAME, BY_START, BY_END, BY_LIST, TITLE_MARKS };
/* Empty if the titles have no such mark. */
struct advice pattern_for_titles(struct strings titles, enum title_mark mark);
/* A name for the context with such a pattern, which is none of `taken`. */
const char *name_for_context(struct arena *arena, const char *pattern, struct strings taken);

/* `layout = { KEY = "VALUE" }` for a point, and `--KEY 'VALUE'` for a plain file. */
struct advice advise_layout(const struct reader_setup *setup, const char *key, const char *value);
/* Appends the setting that skips lines with this pattern too. */
void advise_skip(struct buffer *words, const struct reader_setup *setup, const char *pattern);
/* Appends what turns the setup's reading into `wanted`, which has added to its lists: the options to add, or
 * for a point each key that has changed, whole. */
void advise_reading(struct buffer *words, const struct reader_setup *setup, const struct reading *wanted);

#endif
