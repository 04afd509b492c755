#include "common/store/cause.h"

#include <ctype.h>
#include <fnmatch.h>
#include <unistd.h>

enum { TAIL_BYTES = 8192, LONGEST_CAUSE = 200, BOX_WIDTH = 74 };

/* The job writes this when a command ends `run`. It is the cause only where nothing else was said. */
#define FAILED_COMMAND "run: this command or its pipeline failed: "

/* What follows a cause, and says nothing of it: advice, counts and backtraces. */
static const char *const afterwords[] = {
    "Terminated",
    "Type '* --help'*",
    "Try '* --help'*",
    "* total process* failed to start",
    "* more process* sent help message*",
    "*Set MCA parameter*",
    "\\[*] \\[*[0-9]] *",
    "\\[*] \\*\\*\\* *",
    "\\[*] Signal code:*",
    "\\[*] Failing at address:*",
    "#[0-9]* 0x*",
    "Backtrace for this error:",
    "Error termination. Backtrace:",
    "at *:[0-9]*",
    "Primary job  terminated normally*",
    "YOUR APPLICATION TERMINATED*",
    "This typically refers to*",
    "Please see the FAQ*",
};

/* What launchers add when a rank has ended. */
static const char *const launchers_lines[] = {
    "[a-z]run: *",
    "mpirun: *",
    "*stepd*: error: *",
    "\\[*exec@*",
    "\\[proxy:*",
    "= *",
    "*application called MPI_Abort*",
};

static bool matches_any(const char *line, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], line, 0) == 0) return true;
    return false;
}

static bool has_words(struct text line) {
    for (size_t i = 0; i < line.length; i++)
        if (isalnum((unsigned char)line.data[i]) || (unsigned char)line.data[i] > 127) return true;
    return false;
}

/* Open MPI puts each of its messages between two such lines. */
static bool is_rule(struct text line) {
    size_t dashes = 0;
    while (dashes < line.length && line.data[dashes] == '-') dashes++;
    return dashes == BOX_WIDTH && line.length == BOX_WIDTH;
}

static bool starts_inside_box(struct text tail) {
    bool is_odd = false;
    while (tail.length) is_odd ^= is_rule(text_trim(text_cut(&tail, '\n')));
    return is_odd;
}

/* A box's first paragraph has the cause. If that ends in a colon, the next one names what it is about. */
static void add_box_line(struct buffer *box, struct text line, bool *is_whole) {
    if (*is_whole) return;
    if (line.length)
        buffer_printf(box, "%s%.*s", box->length ? " " : "", TEXT_ARGS(line));
    else
        *is_whole = box->length && box->data[box->length - 1] != ':';
}

static const char *find_cause(struct arena *arena, struct text tail, bool is_cut) {
    const char *programs = "";
    const char *launchers = "";
    const char *command = "";
    struct buffer box = {.arena = arena};
    bool is_boxed = is_cut && starts_inside_box(tail);
    bool box_is_whole = false;
    while (tail.length) {
        struct text line = text_trim(text_cut(&tail, '\n'));
        const char *words = text_string(arena, line);
        if (is_rule(line)) {
            is_boxed = !is_boxed;
            if (box.length && matches_any(box.data, afterwords, COUNT_OF(afterwords))) box.length = 0;
            box_is_whole = box.length > 0;
        } else if (is_boxed) {
            add_box_line(&box, line, &box_is_whole);
        } else if (!has_words(line) || matches_any(words, afterwords, COUNT_OF(afterwords))) {
            continue;
        } else if (text_skip(&line, FAILED_COMMAND)) {
            command = words + strlen("run: ");
        } else if (!matches_any(words, launchers_lines, COUNT_OF(launchers_lines))) {
            programs = words;
        } else if (!*launchers) {
            launchers = words;
        }
    }
    if (*programs) return programs;
    if (box.length) return box.data;
    return *launchers ? launchers : command;
}

static struct text end_of_stderr(const struct point_output *output, char *space) {
    size_t length = output->err.text.length < TAIL_BYTES ? output->err.text.length : TAIL_BYTES;
    size_t start = output->err.text.length - length;
    if (output->err.text.data) return (struct text){output->err.text.data + start, length};
    ssize_t got = pread(output->descriptor, space, length, (off_t)(output->err.offset + start));
    return (struct text){space, got < 0 ? 0 : (size_t)got};
}

const char *record_failure(struct arena *arena, const struct record *record) {
    /* What such a point says last is only about how it was stopped. */
    if (record->ending == ENDING_DISTURBED || !record->output.err.text.length)
        return text_string(arena, record->reason);
    char space[TAIL_BYTES];
    struct arena scratch = {0};
    struct text tail = end_of_stderr(&record->output, space);
    const char *cause = find_cause(&scratch, tail, record->output.err.text.length > TAIL_BYTES);
    const char *failure = arena_printf(arena, "%.*s%s%.*s", TEXT_ARGS(record->reason), *cause ? ": " : "",
                                       LONGEST_CAUSE, cause);
    arena_free(&scratch);
    return failure;
}
