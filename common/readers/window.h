/* window.h: a moving view of a file, a part of one, or a text, so that any size is read in fixed memory. */
#ifndef QSWEEP_READERS_WINDOW_H
#define QSWEEP_READERS_WINDOW_H

#include "common/base/text.h"

#define UNKNOWN_LENGTH UINT64_MAX
enum {
    WINDOW_SLACK = 96, /* readable bytes after the view, so that cells can be moved in wide steps */
    LONGEST_LINE_MIB = 4,
};

/* `length` bytes at `data`, or where that is NULL, from `offset` in a file that can seek. */
struct source {
    const char *data;
    int descriptor;
    uint64_t offset, length;
    uint32_t piece; /* from 1; 0 for all of it */
    bool is_last_piece;
    const char *name;          /* for messages about a point's output; else NULL */
    const struct source *next; /* the next file that a pattern has matched */
};

static inline struct source source_of(struct text text) {
    return (struct source){.data = text.length ? text.data : "", .length = text.length};
}

/* Starts as {arena}, and keeps its memory from source to source. */
struct window {
    struct arena *arena;
    struct source source;
    char *data; /* the bytes from `start` on, then a newline */
    size_t length, capacity, step;
    uint64_t start;
    bool at_end;
    int failure; /* the errno of a read that failed, which also ends the source */
};

struct line {
    struct text text; /* without its LF, CRLF or CR; valid until the window moves */
    uint64_t next;
    bool ended;    /* it has a line end */
    bool too_long; /* this is only a piece of it */
};

void window_open(struct window *window, struct source source);
/* Moves the view to start at `offset`, and reads on. False if that shows nothing new. */
bool window_advance(struct window *window, uint64_t offset);
/* What the view has from `offset` on, moving it if it has nothing. Empty at the end. */
static inline struct text window_from(struct window *window, uint64_t offset) {
    if (offset - window->start >= window->length && !window_advance(window, offset))
        return (struct text){"", 0};
    return (struct text){window->data + (offset - window->start), window->length - (offset - window->start)};
}
/* True if at most a line end or two follow `offset`. */
enum { NEAR_END = 2 };
static inline bool window_ends_near(const struct window *window, uint64_t offset) {
    return window->at_end && offset + NEAR_END >= window->start + window->length;
}
/* False at the end. */
bool window_line(struct window *window, uint64_t offset, struct line *line);

#endif
