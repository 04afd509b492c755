#include "common/table/writer.h"

#include "common/table/destination.h"
#include "common/table/grid.h"
#include "common/table/latex.h"

#include <strings.h>
#include <unistd.h>

/* Widths and alignment come from the first rows only, so that every format streams. */
enum { WRITE_SIZE = 64 * 1024, MEASURED_SIZE = 2 * 1024 * 1024 };

struct table_writer {
    struct arena *arena;
    struct destination destination;
    struct row_style style;
    struct buffer held, padded;
    struct grid grid;
    struct strings constants;
    bool may_hide_empty, has_all_rows;
};

const char *table_target_format(struct table_target target) {
    static const struct {
        const char *ending, *format;
    } by_ending[] = {{.ending = ".tex", .format = "latex"},
                     {.ending = ".md", .format = "markdown"},
                     {.ending = ".jsonl", .format = "jsonl"}};
    if (target.format) return target.format;
    const char *ending = target.path ? strrchr(target.path, '.') : NULL;
    for (size_t i = 0; ending && i < COUNT_OF(by_ending); i++)
        if (!strcasecmp(ending, by_ending[i].ending)) return by_ending[i].format;
    return (!target.path || same(target.path, "-")) && isatty(STDOUT_FILENO) ? "table" : "csv";
}

bool table_target_is_for_reading(struct table_target target) {
    return strings_find(STRINGS("table", "markdown", "latex"), table_target_format(target)) >= 0;
}

int table_target_check(struct arena *arena, struct table_target target, struct error *err) {
    struct row_style style;
    if (target.path && !*target.path) return error_mistake(err, "-o needs a file name");
    return row_style_make(arena, table_target_format(target), (struct strings){0}, &style, err);
}

struct table_writer *table_writer_open(struct arena *arena, struct table_target target,
                                       struct strings columns, struct error *err) {
    struct table_writer *writer = ARENA_NEW(arena, struct table_writer, 1);
    writer->arena = writer->held.arena = writer->padded.arena = arena;
    if (row_style_make(arena, table_target_format(target), columns, &writer->style, err) < 0 ||
        destination_open(arena, target.path, &writer->destination, err) < 0)
        return NULL;
    buffer_append(&writer->held, writer->style.header.data, writer->style.header.length);
    return writer;
}

static void write_padded(struct table_writer *writer) {
    destination_write(&writer->destination, buffer_text(&writer->padded));
    writer->padded.length = 0;
}

static void write_out(struct table_writer *writer, struct text rows) {
    if (!writer->style.is_laid_out) {
        destination_write(&writer->destination, rows);
        return;
    }
    if (!writer->style.count) return;
    bool is_latex = writer->style.format == FORMAT_LATEX;
    if (!writer->grid.widths) {
        writer->grid = grid_measure(writer->arena, writer->style.count, rows);
        if (is_latex) latex_add_header(&writer->grid, &rows, &writer->padded);
        writer->grid.hides_empty = writer->may_hide_empty && writer->has_all_rows;
    }
    while (rows.length) {
        (is_latex ? latex_add_row : grid_add_row)(&writer->grid, &rows, &writer->padded);
        if (writer->padded.length >= WRITE_SIZE) write_padded(writer);
    }
    write_padded(writer);
}

static void write_held(struct table_writer *writer) {
    write_out(writer, buffer_text(&writer->held));
    writer->held.length = 0;
}

static size_t size_to_hold(const struct table_writer *writer) {
    return writer->style.is_laid_out && !writer->grid.widths ? MEASURED_SIZE : WRITE_SIZE;
}

void table_writer_row(struct table_writer *writer, const struct text *cells) {
    row_style_add_row(&writer->style, cells, &writer->held);
    if (writer->held.length >= size_to_hold(writer)) write_held(writer);
}

const struct row_style *table_writer_style(const struct table_writer *writer) {
    return &writer->style;
}

void table_writer_rows(struct table_writer *writer, struct text rows) {
    if (size_to_hold(writer) == MEASURED_SIZE) {
        buffer_append(&writer->held, rows.data, rows.length);
        if (writer->held.length >= MEASURED_SIZE) write_held(writer);
        return;
    }
    write_held(writer);
    write_out(writer, rows);
}

void table_writer_constants(struct table_writer *writer, struct strings constants) {
    writer->constants = constants;
    if (writer->style.format != FORMAT_TABLE || !writer->style.count || !constants.count) return;
    row_style_add_text(&writer->style, text_of(strings_join(writer->arena, constants, "  ")),
                       &writer->padded);
    buffer_add(&writer->padded, "\n");
}

static void write_ending(struct table_writer *writer) {
    enum table_format format = writer->style.format;
    if (!writer->style.count || (format != FORMAT_MARKDOWN && format != FORMAT_LATEX)) return;
    if (format == FORMAT_LATEX) latex_add_end(&writer->padded);
    if (writer->constants.count) {
        buffer_add(&writer->padded, format == FORMAT_LATEX ? "% In every row: " : "\nIn every row: ");
        row_style_add_text(&writer->style, text_of(strings_join(writer->arena, writer->constants, ", ")),
                           &writer->padded);
        buffer_add(&writer->padded, "\n");
    }
    write_padded(writer);
}

void table_writer_hide_empty(struct table_writer *writer) {
    writer->may_hide_empty = true;
}

int table_writer_close(struct table_writer *writer, struct error *err) {
    writer->has_all_rows = true;
    write_held(writer);
    write_ending(writer);
    return destination_close(&writer->destination, err);
}

void table_writer_discard(struct table_writer *writer) {
    destination_discard(&writer->destination);
}
