/* Reads any bytes as a table or as JSON, writes the rows in each format, and holds the fast path to libcsv.
 */
#include "common/readers/compute.h"
#include "common/table/formats.h"
#include "common/table/grid.h"
#include "common/table/number.h"
#include "tests/unit/splits_alike.h"

#include <stdlib.h>

static void read_and_write(struct arena *arena, struct table_reader *reader, struct text text,
                           const char *format) {
    if (!table_reader_open(reader, source_of(text))) return;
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

static struct table_reader *make_reader(struct arena *arena, const struct reading *reading, bool among_logs) {
    struct reader_setup *setup = ARENA_NEW(arena, struct reader_setup, 1);
    *setup = (struct reader_setup){.reading = reading, .among_logs = among_logs};
    struct table_reader *reader = table_reader_new(arena, setup, &(struct error){0});
    return reading->compute_names.count ? compute_reader_new(arena, reader, &(struct error){0}) : reader;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *names[] = {"a", "b", "c"}, *made[] = {"x"}, *formulas[] = {"a * t"},
                      *patterns[] = {"p=(.+)"};
    static const struct reading readings[] = {
        {0},
        {.metrics = {names, 1}},
        {.layout_columns = {names, 3}, .layout_decimal = ","},
        {.layout_start = "^k", .layout_stop = "^x", .layout_skip = {patterns, 1}},
        {.layout_rows = "a.b"},
        {.context_names = {made, 1}, .context_patterns = {patterns, 1}},
        {.compute_names = {made, 1}, .compute_expressions = {formulas, 1}},
    };
    static struct arena lasting;
    static struct table_reader *readers[COUNT_OF(readings)];
    static struct splitter splitters[2];
    if (!readers[0]) {
        for (size_t i = 0; i < 2; i++) splitter_init(&lasting, &splitters[i]);
        for (size_t i = 0; i < COUNT_OF(readings); i++)
            readers[i] = make_reader(&lasting, &readings[i], i == 1);
    }
    struct arena arena = {0};
    struct text text = {(const char *)data, size};
    size_t scanned = 0;
    if (!splits_alike(splitters, text, ",;\t|"[size % 4], &scanned)) abort();
    struct strings formats = table_format_names(&arena);
    read_and_write(&arena, readers[0], text, formats.items[size % formats.count]);
    read_and_write(&arena, readers[size % COUNT_OF(readings)], text, "csv");
    arena_free(&arena);
    return 0;
}
