#include "common/readers/reader.h"
#include "common/table/formats.h"
#include "tests/unit/random.h"
#include "tests/unit/splits_alike.h"
#include "tests/unit/unit.h"

static void add_random_pieces(struct buffer *text, size_t count) {
    static const char *const pieces[] = {",",     ",",   ",",        ";",    "\t", "\"",  "\"\"",
                                         "\",\"", " ",   "\n",       "\r\n", "\r", "1.5", "12345678",
                                         "copy",  "a b", "\xc3\xa9", "#",    "|"};
    while (count--) buffer_add(text, RANDOM_ITEM(pieces));
}

static void the_fast_path_splits_like_libcsv(void) {
    struct arena arena = {0};
    struct splitter splitters[2];
    struct buffer text = {.arena = &arena};
    size_t scanned = 0;
    for (size_t i = 0; i < 2; i++) splitter_init(&arena, &splitters[i]);
    for (size_t i = 0; i < 40000; i++) {
        text.length = 0;
        add_random_pieces(&text, i % 5000 ? random_below(30) : 50000);
        CHECK(splits_alike(splitters, buffer_text(&text), ",,;\t|"[i % 5], &scanned));
    }
    CHECK(scanned > 40000);
    for (size_t i = 0; i < 2; i++) splitter_free(&splitters[i]);
    arena_free(&arena);
}

static struct table_reader *plain_reader(struct arena *arena) {
    static const struct reading no_settings;
    struct reader_setup *setup = ARENA_NEW(arena, struct reader_setup, 1);
    setup->reading = &no_settings;
    return table_reader_new(arena, setup, &(struct error){0});
}

struct table {
    struct strings names;
    struct text *cells;
    size_t rows;
};

/* Each column holds numbers or any text at all. The last holds numbers, so that no row is blank. */
static struct table random_table(struct arena *arena, size_t rows) {
    static const char *const numbers[] = {"1.10", "007", "-3", "1e-9", "12345678901234567890", "0"};
    struct table table = {.rows = rows};
    size_t width = 2 + random_below(random_below(10) ? 6 : 300);
    table.cells = ARENA_NEW(arena, struct text, rows * width);
    for (size_t column = 0; column < width; column++) {
        strings_add(arena, &table.names,
                    arena_printf(arena, random_below(4) ? "c%zu" : "c%zu, \"x\"", column));
        bool is_text = column + 1 < width && random_below(2);
        for (size_t row = 0; row < rows; row++) {
            struct buffer cell = {.arena = arena};
            if (is_text) add_random_pieces(&cell, random_below(4));
            table.cells[row * width + column] = is_text ? buffer_text(&cell) : text_of(RANDOM_ITEM(numbers));
        }
    }
    return table;
}

static struct text written_as_csv(struct arena *arena, const struct table *table) {
    struct row_style style;
    struct error err = {0};
    struct buffer text = {.arena = arena};
    row_style_make(arena, "csv", table->names, &style, &err);
    buffer_append(&text, style.header.data, style.header.length);
    for (size_t row = 0; row < table->rows; row++)
        row_style_add_row(&style, table->cells + row * table->names.count, &text);
    return buffer_text(&text);
}

static bool reads_back(struct table_reader *reader, struct text text, const struct table *table) {
    if (!table_reader_open(reader, source_of(text)) || reader->columns.count != table->names.count)
        return false;
    for (size_t i = 0; i < table->names.count; i++)
        if (!same(reader->columns.items[i], table->names.items[i])) return false;
    struct table_row row;
    for (const struct text *cell = table->cells; cell < table->cells + table->rows * table->names.count;) {
        if (table_reader_next(reader, &row) != TABLE_ROW) return false;
        for (size_t i = 0; i < row.count; i++)
            if (!text_equal(row_cell(&row, i), *cell++)) return false;
    }
    return table_reader_next(reader, &row) == TABLE_END;
}

static void what_is_written_as_csv_is_read_back(void) {
    struct arena arena = {0};
    struct table_reader *reader = plain_reader(&arena);
    for (size_t i = 0; i < 3000; i++) {
        struct arena scratch = {0};
        struct table table = random_table(&scratch, i % 1000 == 999 ? 10000 : 1 + random_below(8));
        struct text text = written_as_csv(&scratch, &table);
        bool holds = reads_back(reader, text, &table);
        CHECK(holds);
        if (!holds && text.length < 300)
            printf("# %.*s# %s\n", TEXT_ARGS(text), buffer_string(&reader->setup->notes.fault));
        arena_free(&scratch);
    }
    table_reader_close(reader);
    arena_free(&arena);
}

static void a_file_cut_anywhere_gives_no_wrong_row_in_silence(void) {
    static const char whole[] =
        "kernel,bytes,note,time\ncopy,1024,\"a, b\",1.25\nadd,2048,\"two\nlines\",2.5\ntriad,4096,,10.75\n";
    static const char *const times[] = {"1.25", "2.5", "10.75"};
    struct arena arena = {0};
    struct table_reader *reader = plain_reader(&arena);
    for (size_t length = strcspn(whole, "\n") + 2; length < sizeof whole; length++) {
        bool is_told = !table_reader_open(reader, source_of((struct text){whole, length})), is_right = true;
        struct table_row row;
        enum table_step step;
        size_t rows = 0;
        while (!is_told && (step = table_reader_next(reader, &row)) != TABLE_END)
            if (!(is_told = step == TABLE_FAULT)) is_right &= text_is(row_cell(&row, 3), times[rows++ % 3]);
        is_told |= reader->setup->notes.remarks[REMARK_UNENDED].count;
        CHECK(is_told || (is_right && length >= 2 && memcmp(whole + length - 2, "5\n", 2) == 0));
    }
    table_reader_close(reader);
    arena_free(&arena);
}

static void a_line_end_split_between_two_reads_counts_once(void) {
    struct arena arena = {0};
    struct table_reader *reader = plain_reader(&arena);
    for (int shift = 0; shift < 5; shift++) {
        struct buffer text = {.arena = &arena};
        buffer_printf(&text, "a%.*s,b\r\n", shift, "aaaaa");
        for (size_t i = 0; i < 60000; i++) buffer_add(&text, "1,2\r\n");
        struct table_row row;
        CHECK(table_reader_open(reader, source_of(buffer_text(&text))));
        while (table_reader_next(reader, &row) == TABLE_ROW) continue;
        CHECK(reader->line == 60001);
    }
    table_reader_close(reader);
    arena_free(&arena);
}

int main(void) {
    RUN(the_fast_path_splits_like_libcsv);
    RUN(what_is_written_as_csv_is_read_back);
    RUN(a_file_cut_anywhere_gives_no_wrong_row_in_silence);
    RUN(a_line_end_split_between_two_reads_counts_once);
    return unit_finish();
}
