#include "common/readers/output.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

static void add_digits(struct buffer *text) {
    for (size_t count = 1 + random_below(random_below(8) ? 4 : 30); count; count--)
        buffer_add_count(text, random_below(3) ? random_below(10) : 0);
}

/* Each 9 of the shape becomes a run of digits, and now and then a byte becomes another. */
static struct text fill_shape(struct arena *arena, const char *shape) {
    struct buffer text = {.arena = arena};
    for (const char *at = shape; *at; at++) {
        if (random_below(60) == 0)
            buffer_append(&text, &RANDOM_ITEM("a7,.\n\" #"), 1);
        else if (*at == '9')
            add_digits(&text);
        else
            buffer_append(&text, at, 1);
    }
    return buffer_text(&text);
}

static const char *random_shape(struct arena *arena) {
    static const char *const cells[] = {"9",   "9.9", "9.9",     "-9.9e-9", "copy", "total", "9k",
                                        "nan", "",    "\"9,9\"", " 9",      "9 ms", "Min",   "#9"};
    static const char *const names[] = {"size", "time", "t1", "4k", "rate (GB/s)", "copy"};
    static const char *const separators[] = {",", ",", "\t", ";", "|", "  "};
    static const char *const endings[] = {"\n", "\n", "\n", "\r\n", "", "\n9\n"};
    const char *separator = RANDOM_ITEM(separators);
    struct strings header = {0}, row = {0};
    for (size_t count = 1 + random_below(4); count; count--) {
        strings_add(arena, &header, RANDOM_ITEM(names));
        strings_add(arena, &row, RANDOM_ITEM(cells));
    }
    const char *ending = RANDOM_ITEM(endings);
    return arena_printf(arena, "%s\n%s%s", strings_join(arena, header, separator),
                        strings_join(arena, row, separator), ending);
}

static bool gives_rows(struct output_reader *reader, const struct point_output *output) {
    const char *reason = output_start(reader, output);
    for (struct table_row row; !reason && output_next(reader, &row, &reason);) continue;
    return !reason;
}

static void an_output_is_accepted_only_if_its_rows_can_be_read(void) {
    static const char *patterns[] = {"^0"}, *names[] = {"time"}, *units[] = {"ms"};
    static const struct reading readings[] = {
        {.results = "stdout", .row_pattern = ""},
        {.results = "out.csv", .row_pattern = ""},
        {.results = "stdout", .row_pattern = "", .reject = {patterns, 1}},
        {.results = "stdout", .row_pattern = "", .layout_skip = {patterns, 1}},
        {.results = "stdout", .row_pattern = "", .unit_names = {names, 1}, .unit_values = {units, 1}},
    };
    size_t accepted = 0, refused = 0;
    for (size_t i = 0; i < 3000; i++) {
        struct arena arena = {0};
        struct error err = {0};
        const struct reading *reading = &RANDOM_ITEM(readings);
        struct output_reader *judge = output_reader_open(&arena, reading, &err);
        struct output_reader *reader = output_reader_open(&arena, reading, &err);
        const char *shape = random_shape(&arena);
        for (size_t j = 0; j < 20; j++) {
            struct output_part file = {.name = "out.csv", .text = fill_shape(&arena, shape)};
            const struct point_output output = {
                .out.text = fill_shape(&arena, shape), .files = &file, .file_count = random_below(20) != 0};
            bool is_accepted = !output_judge(judge, &output);
            CHECK(is_accepted == gives_rows(reader, &output));
            accepted += is_accepted;
            refused += !is_accepted;
        }
        output_reader_close(judge);
        output_reader_close(reader);
        arena_free(&arena);
    }
    CHECK(accepted > 10000 && refused > 5000);
}

int main(void) {
    RUN(an_output_is_accepted_only_if_its_rows_can_be_read);
    return unit_finish();
}
