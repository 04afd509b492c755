/* repeats.h: a long log prints the same few sentences with other numbers. Once each has been judged twice,
 * and nothing new has come, they need no judging. */
#ifndef QSWEEP_READERS_REPEATS_H
#define QSWEEP_READERS_REPEATS_H

#include "common/readers/lines.h"

enum { SENTENCE_SLOTS = 64 };

/* Starts zeroed. */
struct repeats {
    uint64_t lines;
    uint64_t round; /* goes up with each line that is new */
    struct {
        uint64_t id, round;
        unsigned count;
    } slots[SENTENCE_SLOTS];
};

/* For each line that may be a log line. True if it is one that needs no judging. */
bool repeats_know(struct repeats *repeats, const struct clean_line *line);
/* After a line that has proved to be something else. */
static inline void repeats_forget(struct repeats *repeats) {
    repeats->round++;
    repeats->lines = 0;
}

#endif
