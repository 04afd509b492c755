/* long_log.h: gets through a long log without judging each line. It passes plain sentences, and lines that
 * differ only in numbers and hashes from one that has been judged twice with nothing new in between. */
#ifndef QSWEEP_READERS_LONG_LOG_H
#define QSWEEP_READERS_LONG_LOG_H

#include "common/readers/lines.h"
#include "common/readers/text/sentence.h"

enum { FORM_SLOTS = 512 };

/* Neighbouring lines that need no judging. */
struct stretch {
    uint64_t from, to;
    uint64_t lines, blank_lines; /* the latter counts ruled ones too */
};

/* Starts as {.stretches = {arena}}. */
struct long_log {
    uint64_t lines;
    uint64_t next_try;       /* the offset past the line that ended the last stretch */
    struct buffer stretches; /* of the source, in order, so that they are read only once */
    size_t next_stretch;
    uint64_t round; /* goes up with each form of line that is new */
    struct form {
        uint64_t id, round;
        unsigned count;
    } forms[FORM_SLOTS];
};

/* Forgets the stretches that end past the offset, and goes back to the first. */
void long_log_rewind(struct long_log *log, uint64_t kept_until);
/* Moves `line` on over a stretch that was found before, and returns the number of its lines with content. */
uint64_t long_log_pass_again(struct long_log *log, struct clean_line *line);
/* The same, but it also finds new ones, up to `end`. Call it before each line that is judged. It leaves the
 * last few lines of a stretch, since those may be a title or a header. */
uint64_t long_log_pass(struct long_log *log, struct window *window, struct clean_line *line, uint64_t end,
                       struct row_size row);
/* After a line that has proved to be no log line. */
static inline void long_log_end(struct long_log *log) {
    log->round++;
    log->lines = log->next_try = 0;
}

#endif
