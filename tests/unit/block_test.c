#include "common/readers/reader.h"
#include "common/readers/text/block.h"
#include "common/readers/text/split.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

enum { CELLS = 3 };

/* Mostly bare, so that many lines of a block follow one another. */
static void add_random_line(struct buffer *text, char separator, const char *end) {
    static const char *const usual[] = {
        "1", "2.5", "copy", "", "a b", "static", "x123456789012345678901234567890"};
    static const char *const rare[] = {" a",       "a ",      "\"q\"", "1,5", "Total",
                                       "subTOTAL", "\x1b[0m", "\r",    "\n",  "\t"};
    size_t count = random_below(20) ? CELLS : 1 + random_below(70);
    for (size_t i = 0; i < count; i++) {
        if (i) buffer_append(text, &separator, 1);
        buffer_add(text, random_below(25) ? usual[random_below(COUNT_OF(usual))]
                                          : rare[random_below(COUNT_OF(rare))]);
    }
    buffer_add(text, end);
}

static bool is_bare(struct text view, char separator, struct scan_space *space, struct table_row *row) {
    if (!scan_record(view, separator, space, row) || row->cells || row->commas || row->count != CELLS)
        return false;
    struct text line = {view.data, row->length};
    bool has_tab = separator != '\t' && memchr(line.data, '\t', line.length);
    return !has_tab && !line_may_name_total(line) && line.data[line.length - 1] == '\n';
}

/* Returns how many lines the block gave. */
static size_t check_block(struct line_block *block, struct text view, char separator,
                          struct scan_space *space) {
    size_t given = 0;
    for (line_block_cut(block, view, separator); line_block_has_more(block);) {
        const uint16_t *starts = block->next.start;
        struct text rest = {view.data + *starts, view.length - *starts};
        struct table_row scanned, taken = {.data = view.data, .starts = starts};
        bool is_expected = is_bare(rest, separator, space, &scanned);
        bool is_given = line_block_step(block, &block->next, CELLS, view.data[*block->next.stop - 1] == '\r');
        CHECK(is_given == is_expected);
        if (!is_given) {
            line_block_pass(block, text_position(rest, '\n') + 1);
            continue;
        }
        given++;
        CHECK(*block->next.start - *starts == (int)scanned.length);
        for (size_t i = 0; is_expected && i < CELLS; i++)
            CHECK(text_equal(row_cell(&taken, i), row_cell(&scanned, i)));
    }
    return given;
}

static void a_block_gives_the_bare_lines_as_a_scan_does(void) {
    struct arena arena = {0};
    struct line_block *block = ARENA_NEW(&arena, struct line_block, 1);
    struct scan_space *space = ARENA_NEW(&arena, struct scan_space, 1);
    struct buffer text = {.arena = &arena};
    struct window window = {.arena = &arena};
    size_t given = 0;
    for (size_t i = 0; i < 2400; i++) {
        char separator = ",;\t"[i % 3];
        size_t length = 1 + random_below(LARGEST_BLOCK);
        for (text.length = 0; text.length < length;) add_random_line(&text, separator, i % 4 ? "\n" : "\r\n");
        window_open(&window, source_of(buffer_text(&text)));
        struct text view = {window_from(&window, 0).data, length};
        block->widest = (enum vectors)random_below(VECTORS_COUNT);
        given += check_block(block, view, separator, space);
    }
    CHECK(given > 100000);
    arena_free(&arena);
}

static struct table_reader *reader_with(struct arena *arena, const struct reading *reading) {
    struct reader_setup *setup = ARENA_NEW(arena, struct reader_setup, 1);
    *setup = (struct reader_setup){.reading = reading, .is_point = true, .among_logs = true};
    return table_reader_new(arena, setup, &(struct error){0});
}

static void add_long_table(struct buffer *text, const char *end) {
    static const char *const others[] = {"",
                                         "# a,1,b",
                                         "kernel,ms,note",
                                         "Result: done,3 tests,ok",
                                         "add,1,\"a, b\"",
                                         "Total,5,",
                                         "copy,FAILED,",
                                         "copy,1",
                                         "Checksum,12,",
                                         "Elapsed,3,",
                                         "Average,3,",
                                         "mean,3,",
                                         "Min,3,",
                                         "MAX,3,",
                                         "Sum,3,",
                                         "avg,3,",
                                         "=x,3,",
                                         "copy,2,a,b"};
    buffer_printf(text, "kernel,ms,note%scopy,1.5,cold%s", end, end);
    for (size_t rows = random_below(3000); rows; rows--) {
        if (!random_below(150)) buffer_printf(text, "%s%s", others[random_below(COUNT_OF(others))], end);
        buffer_printf(text, "%s,%zu.5,%s%s", random_below(2) ? "copy" : "add two", rows,
                      random_below(9) ? "" : "warm cache", end);
    }
}

static void check_same_rows(struct table_reader *quick, struct table_reader *judging) {
    struct table_row row, judged;
    for (enum table_step step; (step = table_reader_next(judging, &judged)) != TABLE_END;) {
        CHECK(table_reader_next(quick, &row) == step);
        if (step == TABLE_FAULT) {
            CHECK(quick->setup->notes.fault_line == judging->setup->notes.fault_line);
            continue;
        }
        CHECK(quick->line == judging->line && row.total_label == judged.total_label);
        for (size_t i = 0; i < judged.count; i++) CHECK(text_equal(row_cell(&row, i), row_cell(&judged, i)));
    }
    CHECK(table_reader_next(quick, &row) == TABLE_END);
}

/* With a pattern for `skip`, each line is judged. */
static void rows_from_blocks_are_those_that_judging_gives(void) {
    static const char *pattern[] = {"^no such line"};
    static const struct reading plain = {.results = "stdout"},
                                skipping = {.results = "stdout", .layout_skip = {pattern, 1}};
    struct arena arena = {0};
    struct table_reader *quick = reader_with(&arena, &plain), *judging = reader_with(&arena, &skipping);
    struct buffer text = {.arena = &arena};
    for (size_t i = 0; i < 100; i++) {
        text.length = 0;
        add_long_table(&text, i % 4 ? "\n" : "\r\n");
        struct source source = source_of(buffer_text(&text));
        /* A source that is left early must leave no row behind. */
        CHECK(table_reader_open(quick, source));
        table_reader_next(quick, &(struct table_row){0});
        CHECK(table_reader_open(quick, source) && table_reader_open(judging, source));
        check_same_rows(quick, judging);
    }
    table_reader_close(quick);
    table_reader_close(judging);
    arena_free(&arena);
}

int main(void) {
    RUN(a_block_gives_the_bare_lines_as_a_scan_does);
    RUN(rows_from_blocks_are_those_that_judging_gives);
    return unit_finish();
}
