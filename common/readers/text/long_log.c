#include "common/readers/text/long_log.h"

#include "common/readers/profile.h"
#include "common/table/number.h"

enum { SHORT_LOG = 256, JUDGED = 2, LINES_LEFT = 4, PROBES = 4, LONG_LINE = 1024, WORTH_KEEPING = 64 };

static inline uint64_t mix(uint64_t id, uint64_t part) {
    return (id << 7 | id >> 57) + part;
}

/* The same for lines that differ only in their numbers, and in words that have digits. It is 0 for a line
 * that is mostly digits, or starts with a quote. `*length` is that of the line, with its end. */
static uint64_t form_id(struct text view, size_t *length) {
    const unsigned char *start = (const unsigned char *)view.data, *at = start;
    uint64_t id = 0;
    size_t digits = 0;
    for (; *at != '\n' && *at != '\r'; id = mix(id, *at++)) {
        const unsigned char *word = at;
        uint64_t spelling = 0;
        size_t own_digits = 0;
        for (bool digit; (digit = is_digit((char)*at)) | ((unsigned)(*at | 0x20) - 'a' < 26); at++) {
            spelling = mix(spelling, *at);
            own_digits += digit;
        }
        id = mix(id, !own_digits ? spelling : own_digits == (size_t)(at - word) ? '0' : '1');
        digits += own_digits;
        if (*at == '\n' || *at == '\r') break;
    }
    at += *at == '\r';
    *length = (size_t)(at + 1 - start);
    bool is_log = *at == '\n' && *length <= view.length && 3 * digits < 2 * *length && *start != '"';
    return is_log ? id * 0x9e3779b97f4a7c15U | 1 : 0;
}

/* True if lines of this form have been judged often enough. Otherwise it counts this one as judged. */
static bool is_known(struct long_log *log, uint64_t id) {
    struct form *form = NULL;
    for (size_t i = 0; i < PROBES && !(form && (form->id == id || !form->id)); i++)
        form = &log->forms[((id >> 32) + i) % FORM_SLOTS];
    if (form->id != id || !id) {
        form->id = id;
        log->round++;
    }
    if (form->round != log->round) form->count = 0;
    form->round = log->round;
    if (form->count == JUDGED) return true;
    form->count++;
    return false;
}

/* The length of the line, with its end, if it needs no judging; else 0. */
static size_t length_to_pass(struct long_log *log, struct text view, struct row_size row) {
    size_t length = sentence_length(view, row);
    if (length) return length;
    uint64_t id = form_id(view, &length);
    return is_known(log, id) ? length : 0;
}

static bool has_no_content(struct text line) {
    line.length -= line.length && line.data[line.length - 1] == '\r';
    return line_is_empty(line) || line_is_ruled(line);
}

static struct stretch find_stretch(struct long_log *log, struct window *window, uint64_t from, uint64_t end,
                                   struct row_size row) {
    struct stretch all = {.from = from, .to = from}, before[LINES_LEFT];
    size_t count = 0;
    while (all.to < end) {
        struct text view = window_from(window, all.to);
        if (view.length < LONG_LINE && window_advance(window, all.to)) view = window_from(window, all.to);
        if (!view.length) break;
        size_t length = *view.data == '\n' ? 1 : length_to_pass(log, view, row);
        if (!length) break;
        bool is_blank = *view.data < 'A' && has_no_content((struct text){view.data, length - 1});
        if (!is_blank) before[count++ % LINES_LEFT] = all;
        all.to += length;
        all.lines++;
        all.blank_lines += is_blank;
    }
    log->next_try = all.to + 1;
    return count > LINES_LEFT ? before[count % LINES_LEFT] : (struct stretch){.from = from, .to = from};
}

static struct stretch *stretches_of(const struct long_log *log, size_t *count) {
    *count = log->stretches.length / sizeof(struct stretch);
    return (struct stretch *)log->stretches.data;
}

void long_log_rewind(struct long_log *log, uint64_t kept_until) {
    size_t count;
    const struct stretch *stretches = stretches_of(log, &count);
    while (count && stretches[count - 1].to > kept_until) count--;
    log->stretches.length = count * sizeof *stretches;
    log->next_stretch = 0;
    long_log_end(log);
}

static uint64_t pass(struct stretch stretch, struct clean_line *line) {
    line->next = stretch.to;
    line->number += stretch.lines;
    return stretch.lines - stretch.blank_lines;
}

uint64_t long_log_pass_again(struct long_log *log, struct clean_line *line) {
    size_t count;
    const struct stretch *stretches = stretches_of(log, &count);
    while (log->next_stretch < count && stretches[log->next_stretch].from < line->next) log->next_stretch++;
    if (log->next_stretch == count || stretches[log->next_stretch].from != line->next) return 0;
    return pass(stretches[log->next_stretch], line);
}

uint64_t long_log_pass(struct long_log *log, struct window *window, struct clean_line *line, uint64_t end,
                       struct row_size row) {
    uint64_t passed = long_log_pass_again(log, line);
    if (passed || ++log->lines < SHORT_LOG || line->next < log->next_try) return passed;
    size_t count;
    const struct stretch *stretches = stretches_of(log, &count);
    bool is_new = !count || stretches[count - 1].to <= line->next;
    if (log->next_stretch < count && stretches[log->next_stretch].from < end)
        end = stretches[log->next_stretch].from;
    struct stretch stretch = find_stretch(log, window, line->next, end, row);
    if (is_new && stretch.lines >= WORTH_KEEPING)
        buffer_append(&log->stretches, (const char *)&stretch, sizeof stretch);
    return pass(stretch, line);
}
