#include "common/readers/piece.h"

#include "common/readers/text/profile.h"

enum { PIECE_SHIFT = 40 };

bool source_may_be_cut(struct source source) {
    struct arena scratch = {0};
    struct lines lines = lines_make(&scratch);
    lines_open(&lines, source);
    bool may = lines_next(&lines) && lines.line.text.length && !lines.line.too_long;
    struct text line = lines.line.text;
    if (may && line_starts_json(line))
        may = line.data[0] == '{' && line.data[line.length - 1] == '}';
    else if (may)
        may = !comment_length(line) &&
              (memchr(line.data, ',', line.length) || memchr(line.data, ';', line.length) ||
               memchr(line.data, '\t', line.length));
    arena_free(&scratch);
    return may;
}

static uint64_t first_offset(struct window *window, uint64_t pieces_before) {
    struct line line = {.next = pieces_before * PIECE_SIZE};
    if (pieces_before) window_line(window, line.next - 1, &line);
    return line.next;
}

struct clean_line piece_start(struct window *window) {
    uint64_t before = window->source.piece ? window->source.piece - 1 : 0;
    return (struct clean_line){.next = first_offset(window, before), .number = before << PIECE_SHIFT};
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
