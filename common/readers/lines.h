/* lines.h: the lines of a source as a person sees them, without colour codes and the labels of ranks. */
#ifndef QSWEEP_READERS_LINES_H
#define QSWEEP_READERS_LINES_H

#include "common/readers/window.h"

/* Valid until the window moves, or the next line is read. */
struct clean_line {
    struct text text;     /* without a label */
    struct text labelled; /* with it, as from srun --label or mpirun --tag-output */
    uint64_t offset, next;
    uint64_t number; /* from 1 */
    bool ended, too_long;
    bool was_coloured; /* so the texts do not lie in the window */
};

static inline bool line_has_label(const struct clean_line *line) {
    return line->text.length != line->labelled.length;
}

/* Moves `line`, which starts zeroed, on to the next one. False at the end. `scratch` may hold its text. */
bool line_advance(struct window *window, struct buffer *scratch, struct clean_line *line);

/* True if the line starts as an object does, or an array of rows. */
bool line_starts_json(struct text line);

/* A place from which line_advance reads the line at `offset`. */
static inline struct clean_line line_before(uint64_t offset, uint64_t number) {
    return (struct clean_line){.next = offset, .number = number - 1};
}

/* A window with its place. Starts as lines_make gives it. */
struct lines {
    struct window window;
    struct buffer scratch;
    struct clean_line line;
};

static inline struct lines lines_make(struct arena *arena) {
    return (struct lines){.window = {.arena = arena}, .scratch = {.arena = arena}};
}
static inline void lines_open(struct lines *lines, struct source source) {
    window_open(&lines->window, source);
    lines->line = (struct clean_line){0};
}
static inline bool lines_next(struct lines *lines) {
    return line_advance(&lines->window, &lines->scratch, &lines->line);
}

#endif
