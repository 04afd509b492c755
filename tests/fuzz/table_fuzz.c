/* Reads any bytes as a table, writes the rows in each format, and holds the fast path to libcsv. */
#include "common/readers/reader.h"
#include "common/table/formats.h"
#include "common/table/grid.h"
#include "common/table/number.h"
#include "tests/unit/splits_alike.h"

#include <stdlib.h>

static void read_and_write(struct arena *arena, struct table_reader *reader, struct text text,
                           const char *format) {
    if (!table_reader_start(reader, source_of(text))) return;
    struct row_style style;
    struct error err = {0};
    struct buffer out = {.arena = arena}, padded = {.arena = arena};
    row_style_make(arena, format, reader->columns, &style, &err);
    buffer_append(&out, style.header.data, style.header.length);
    struct text *cells = ARENA_NEW(arena, struct text, reader->columns.count);
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(reader, &row)) != TABLE_END;) {
        if (step == TABLE_FAULT) continue;
        if (row.count != reader->columns.count || row.count == 0) abort();
        struct number number;
        for (size_t i = 0; i < row.count; i++) {
            cells[i] = row_cell(&row, i);
            if (cells[i].length && memchr(cells[i].data, 0, cells[i].length)) abort();
            if (!number_read_in_row(cells[i], &number.value, &number.mark)) number_read(cells[i], &number);
        }
        row_style_add_row(&style, cells, &out);
    }
    if (!style.is_laid_out) return;
    struct grid grid = grid_measure(arena, style.count, buffer_text(&out));
    for (struct text rows = buffer_text(&out); rows.length;) grid_add_row(&grid, &rows, &padded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const formats[] = {"csv", "table", "markdown", "jsonl", "excel"};
    static const char *names[] = {"a", "b", "c"};
    static struct arena lasting;
    static struct table_reader *readers[3];
    static struct splitter splitters[2];
    if (!readers[0]) {
        for (size_t i = 0; i < 2; i++) splitter_init(&lasting, &splitters[i]);
        for (size_t i = 0; i < 3; i++)
            readers[i] = table_reader_new(
                &lasting, (struct table_reader_options){{names, i == 2 ? 3 : 0}, i == 1, {names, i == 1}});
    }
    struct arena arena = {0};
    struct text text = {(const char *)data, size};
    size_t scanned = 0;
    if (!splits_alike(splitters, text, ",;\t|"[size % 4], &scanned)) abort();
    read_and_write(&arena, readers[size % 3], text, formats[size % 5]);
    arena_free(&arena);
    return 0;
}
