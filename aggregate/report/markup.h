/* markup.h: users' text inside HTML and SVG, where it stays text whatever its bytes are. */
#ifndef QSWEEP_AGGREGATE_REPORT_MARKUP_H
#define QSWEEP_AGGREGATE_REPORT_MARKUP_H

#include "common/base/text.h"

/* Escapes it for an element or a quoted attribute. What XML cannot hold becomes U+FFFD, and very long text
 * ends in an ellipsis. */
void markup_text(struct buffer *out, const char *text);
/* The text between two pieces of markup. */
void markup_between(struct buffer *out, const char *before, const char *text, const char *after);

/* A generous estimate, in ems, since the reader's fonts are not known. */
double markup_width(const char *text);
/* Breaks it into lines of at most `ems`. Past `most_lines`, its middle gives way to an ellipsis. */
struct strings markup_wrap(struct arena *arena, const char *text, double ems, size_t most_lines);
/* The same for one line, which keeps its end. */
const char *markup_shorten(struct arena *arena, const char *text, double ems);

#endif
