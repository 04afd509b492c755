/* cutter.h: reads a source line by line, and cuts a line into cells at a separator. */
#ifndef QSWEEP_READERS_CUTTER_H
#define QSWEEP_READERS_CUTTER_H

#include "common/readers/lines.h"
#include "common/readers/profile.h"
#include "common/readers/text/aligned.h"
#include "common/readers/text/split.h"

/* What it gives is valid until its next use. */
struct cutter {
    struct arena *arena;
    struct splitter splitter;
    struct splitter *of_copies; /* for text that does not lie in the source; made when first needed */
    struct buffer scratch;
    struct words words;
    struct spans spans;
};

void cutter_init(struct arena *arena, struct cutter *cutter);
void cutter_free(struct cutter *cutter);

static inline bool cutter_advance(struct cutter *cutter, struct clean_line *line) {
    return line_advance(&cutter->splitter.window, &cutter->scratch, line);
}
/* The same, past empty and ruled lines. */
bool cutter_advance_to_content(struct cutter *cutter, struct clean_line *line);
/* Reads the line again, after the window may have moved. */
void cutter_reload(struct cutter *cutter, struct clean_line *line);

/* A line, cut into cells. */
struct cut {
    enum split split;
    struct table_row row;
    struct profile profile;
    size_t in_line;    /* how many numbers of an aligned line stand right below those of the first row */
    bool has_wide_gap; /* between two words of an aligned line */
    uint64_t next;     /* past the record, which may have several lines */
};

/* Cuts the record that starts at `part`, which is an end of the line's text. The line stays valid. */
void cutter_cut(struct cutter *cutter, struct clean_line *line, struct text part, char separator,
                struct cut *cut);
/* Cuts a copy of a line. */
void cutter_cut_copy(struct cutter *cutter, struct text line, char separator, struct cut *cut);

#endif
