#include "aggregate/scan/earlier_output.h"

#include "aggregate/select/own_columns.h"

#include <fcntl.h>
#include <unistd.h>

static bool has_run_of(struct strings names, struct strings run) {
    long first = strings_find(names, run.items[0]);
    for (size_t i = 0; i < run.count; i++)
        if (first < 0 || (size_t)first + i >= names.count ||
            !same(names.items[(size_t)first + i], run.items[i]))
            return false;
    return true;
}

static bool is_an_answer(struct strings names) {
    return has_run_of(names, STRINGS("metric", STATISTIC_NAMES)) ||
           has_run_of(names, STRINGS(COMPARISON_COLUMNS)) || has_run_of(names, STRINGS(HISTORY_COLUMNS)) ||
           has_run_of(names, STRINGS(OUTLIER_COLUMNS));
}

static bool has_columns_of(struct arena *arena, struct table_reader *reader, const char *path,
                           struct strings columns) {
    struct source source = {.descriptor = open(path, O_RDONLY | O_CLOEXEC), .length = UNKNOWN_LENGTH};
    if (source.descriptor < 0) return false;
    /* One that needs a setting shows no columns to hold against these. */
    bool has_all = true, is_table = table_reader_open(reader, source);
    for (size_t i = 0; is_table && i < reader->columns.count; i++) {
        const char *name = reader->columns.items[i];
        has_all &= strings_find(columns, name) >= 0 ||
                   strings_find(columns, arena_printf(arena, "result_%s", name)) >= 0;
    }
    close(source.descriptor);
    return has_all;
}

static bool is_made_from_inputs(const struct inputs *inputs, const struct input_file *file,
                                struct strings columns, struct source source) {
    struct arena scratch = {0};
    struct reader_setup setup = {.reading = &(struct reading){0}};
    struct table_reader *reader = table_reader_new(&scratch, &setup, &(struct error){0});
    struct table_row row;
    const struct input_file *other = NULL;
    source.piece = source.piece > 0;
    if (table_reader_open(reader, source) && table_reader_next(reader, &row) == TABLE_ROW)
        other = inputs_named(inputs, text_string(&scratch, row_cell(&row, 0)));
    bool is_made =
        other && other != file && other->copy < 0 && has_columns_of(&scratch, reader, other->path, columns);
    table_reader_close(reader);
    arena_free(&scratch);
    return is_made;
}

enum origin table_origin(const struct inputs *inputs, const struct input_file *file, struct strings columns,
                         struct source source) {
    if (inputs->file_count > 1 && same(columns.items[0], "source") &&
        is_made_from_inputs(inputs, file, columns, source))
        return MADE_FROM_INPUTS;
    if (file->named) return OF_THE_USER;
    if (inputs->store_count && same(columns.items[0], "sweep") &&
        has_run_of(columns, STRINGS("sweep", "site")))
        return MADE_FROM_INPUTS;
    return is_an_answer(columns) ? LIKE_AN_ANSWER : OF_THE_USER;
}
