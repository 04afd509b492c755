#include "common/readers/text/repeats.h"

#include "common/table/number.h"

enum { SHORT_LOG = 256, FEWEST_BLANKS = 2, JUDGED = 2 };

/* The same for lines that differ only in their numbers; 0 for a line that is no sentence. */
static uint64_t sentence_id(struct text line) {
    uint64_t id = 0;
    size_t blanks = 0, digits = 0;
    bool was_digit = false;
    for (size_t i = 0; i < line.length; i++) {
        bool digit = is_digit(line.data[i]);
        if (!digit || !was_digit) id = (id << 5 | id >> 59) + (digit ? '0' : (unsigned char)line.data[i]);
        blanks += line.data[i] == ' ';
        digits += digit;
        was_digit = digit;
    }
    bool is_sentence =
        blanks >= FEWEST_BLANKS && digits + blanks < line.length * 2 / 3 && line.data[0] != '"';
    return is_sentence ? id * 0x9e3779b97f4a7c15U | 1 : 0;
}

bool repeats_know(struct repeats *repeats, const struct clean_line *line) {
    if (++repeats->lines < SHORT_LOG || !line->text.length || !line->ended) return false;
    uint64_t id = sentence_id(line->text);
    size_t slot = (id >> 32) % SENTENCE_SLOTS;
    if (repeats->slots[slot].id != id || !id) {
        repeats->slots[slot].id = id;
        repeats->round++;
    }
    if (repeats->slots[slot].round != repeats->round) repeats->slots[slot].count = 0;
    repeats->slots[slot].round = repeats->round;
    if (repeats->slots[slot].count == JUDGED) return true;
    repeats->slots[slot].count++;
    return false;
}
