#include "common/readers/piece.h"

#include "common/readers/profile.h"

#include <sys/stat.h>

enum { PIECE_SHIFT = 40, FEWEST_PIECES = 4 };

static enum cutting cutting_by(struct text line) {
    if (line_starts_json(line))
        return line.data[0] == '{' && line.data[line.length - 1] == '}' ? CUT_JSON_LINES : CUT_NOTHING;
    bool has_separator = memchr(line.data, ',', line.length) || memchr(line.data, ';', line.length) ||
                         memchr(line.data, '\t', line.length);
    return has_separator && !comment_length(line) ? CUT_TABLE : CUT_NOTHING;
}

enum cutting file_cutting(int descriptor, uint32_t *pieces) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_size < (off_t)FEWEST_PIECES * PIECE_SIZE)
        return CUT_NOTHING;
    struct arena scratch = {0};
    struct lines lines = lines_make(&scratch);
    lines_open(&lines, (struct source){.descriptor = descriptor, .length = UNKNOWN_LENGTH});
    enum cutting cutting =
        lines_next(&lines) && !lines.line.too_long ? cutting_by(lines.line.text) : CUT_NOTHING;
    if (cutting != CUT_NOTHING) *pieces = (uint32_t)(status.st_size / PIECE_SIZE);
    arena_free(&scratch);
    return cutting;
}

static bool has_odd_quotes(struct text line) {
    bool is_odd = false;
    for (size_t i = 0; i < line.length; i++) is_odd ^= line.data[i] == '"';
    return is_odd;
}

/* A line with an odd number of quotes may end a cell of two lines, so it goes to the piece before. */
static uint64_t first_offset(struct window *window, uint64_t pieces_before) {
    enum { MOST_LINES_PASSED = 8 };
    if (!pieces_before) return 0;
    struct line line = {.next = pieces_before * PIECE_SIZE};
    window_line(window, line.next - 1, &line);
    uint64_t offset = line.next;
    for (int i = 0; i < MOST_LINES_PASSED && window_line(window, offset, &line) && has_odd_quotes(line.text);
         i++)
        offset = line.next;
    return offset;
}

uint64_t piece_end(const struct source *source) {
    if (!source->piece || source->is_last_piece) return UINT64_MAX;
    struct arena scratch = {0};
    struct window window = {.arena = &scratch};
    window_open(&window, *source);
    uint64_t end = first_offset(&window, source->piece);
    arena_free(&scratch);
    return window.failure ? 0 : end;
}

struct clean_line piece_start(struct window *window) {
    uint64_t before = window->source.piece ? window->source.piece - 1 : 0;
    return (struct clean_line){.next = first_offset(window, before),
                               .number = before * ((uint64_t)1 << PIECE_SHIFT)};
}

uint64_t piece_true_line(struct source source, uint64_t line) {
    if (!(line >> PIECE_SHIFT)) return line;
    struct arena scratch = {0};
    struct window window = {.arena = &scratch};
    window_open(&window, source);
    uint64_t end = first_offset(&window, line >> PIECE_SHIFT), count = 0;
    for (struct line above = {0}; above.next < end && window_line(&window, above.next, &above);) count++;
    arena_free(&scratch);
    return count + (line & (((uint64_t)1 << PIECE_SHIFT) - 1));
}
