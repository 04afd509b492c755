#include "common/readers/text/split.h"

void splitter_init(struct arena *arena, struct splitter *splitter) {
    *splitter = (struct splitter){.window = {.arena = arena},
                                  .space = ARENA_NEW(arena, struct scan_space, 1),
                                  .parsed = {.arena = arena}};
    csv_init(&splitter->parser, 0);
    csv_set_blk_size(&splitter->parser, 64 * 1024);
}

void splitter_free(struct splitter *splitter) {
    csv_free(&splitter->parser);
}

static int is_space(unsigned char c) {
    return c == ' ';
}

static void take_cell(void *data, size_t length, void *context) {
    struct splitter *splitter = context;
    if (splitter->parsed_count < MOST_COLUMNS) splitter->space->cells[splitter->parsed_count].length = length;
    splitter->parsed_count++;
    buffer_append(&splitter->parsed, data, length);
}

static void take_end(int terminator, void *context) {
    (void)terminator;
    ((struct splitter *)context)->parsed_whole = true;
}

static bool feed(struct splitter *splitter, const char *data, size_t length) {
    return csv_parse(&splitter->parser, data, length, take_cell, take_end, splitter) == length;
}

/* Feeds libcsv a line at a time. Only a well-formed record may run over several lines: otherwise a row
 * that was cut inside its quotes would swallow the next one. */
static bool parse(struct splitter *splitter, uint64_t offset, bool strict, struct table_row *row) {
    csv_set_opts(&splitter->parser, CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
    splitter->parsed.length = splitter->parsed_count = 0;
    splitter->parsed_whole = false;
    struct line line = {.next = offset};
    for (uint32_t lines = 1; line.next - offset < LONGEST_LINE_MIB << 20; lines++) {
        uint64_t start = line.next;
        if (!window_line(&splitter->window, start, &line) || memchr(line.text.data, 0, line.text.length) ||
            !feed(splitter, line.text.data, line.text.length + 1))
            break;
        if (splitter->parsed_whole) {
            row->length = (uint32_t)(line.next - offset);
            row->lines = lines;
            row->unended = !line.ended;
            return true;
        }
        if (!strict) break;
        if (line.next - start == line.text.length + 2) feed(splitter, "\n", 1);
    }
    csv_set_opts(&splitter->parser, 0);
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    return false;
}

static uint32_t count_commas(struct text text) {
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++) count += text.data[i] == ',';
    return count;
}

static enum split split_by_parser(struct splitter *splitter, uint64_t offset, char separator,
                                  struct table_row *row) {
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    csv_set_space_func(&splitter->parser, separator == '\t' ? is_space : NULL);
    if (!parse(splitter, offset, true, row) && !parse(splitter, offset, false, row)) return SPLIT_OPEN_QUOTE;
    if (splitter->parsed_count > MOST_COLUMNS) return SPLIT_TOO_WIDE;
    buffer_reserve(&splitter->parsed, WINDOW_SLACK);
    struct text *cells = splitter->space->cells;
    row->count = splitter->parsed_count;
    if (row->count == 0) cells[row->count++].length = 0;
    const char *data = splitter->parsed.data;
    for (size_t i = 0; i < row->count; data += cells[i++].length) cells[i].data = data;
    row->commas = count_commas(buffer_text(&splitter->parsed));
    return SPLIT_ROW;
}

enum split split_record(struct splitter *splitter, uint64_t offset, char separator, struct table_row *row) {
    struct text view = window_from(&splitter->window, offset);
    if (!view.length) return SPLIT_END;
    if (!splitter->parser_only && scan_record(view, separator, splitter->space, row)) return SPLIT_ROW;

    struct line line;
    if (!window_line(&splitter->window, offset, &line)) return SPLIT_END;
    *row = (struct table_row){.cells = splitter->space->cells,
                              .length = (uint32_t)(line.next - offset),
                              .lines = 1,
                              .needs_care = true,
                              .unended = !line.ended};
    if (line.too_long) return SPLIT_TOO_LONG;
    if (memchr(line.text.data, 0, line.text.length)) return SPLIT_NUL;
    row->padded = memmem(line.text.data, line.text.length, (char[]){separator, ' '}, 2) != NULL;
    return split_by_parser(splitter, offset, separator, row);
}
