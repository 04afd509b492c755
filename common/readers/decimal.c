/* Rewrites numbers with a decimal point and no groups, once the user has said what the decimal mark is. */
#include "common/readers/reader_parts.h"
#include "common/table/number.h"

struct decimal_reader {
    struct table_reader base;
    struct table_reader *inner;
    struct built_row built;
    struct buffer scratch;
};

struct text with_plain_number(const struct reading *reading, struct text cell, struct buffer *scratch) {
    struct number number;
    if (!is_set(reading->layout_decimal) || !number_read(cell, &number) || number.labelled) return cell;
    char mark = *reading->layout_decimal;
    bool is_doubtful = number.mark == MARK_POINT_OR_THOUSANDS || number.mark == MARK_COMMA_OR_THOUSANDS;
    if (!is_doubtful && number.mark != (mark == ',' ? MARK_COMMA : MARK_POINT)) return cell;
    scratch->length = 0;
    for (size_t i = 0; i < cell.length; i++)
        if (cell.data[i] != (mark == ',' ? '.' : ','))
            buffer_append(scratch, cell.data[i] == mark ? "." : cell.data + i, 1);
    return buffer_text(scratch);
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct table_reader *inner = ((struct decimal_reader *)base)->inner;
    if (!inner->kind->open(inner, source)) return false;
    reader_mirror(base, inner);
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct decimal_reader *reader = (struct decimal_reader *)base;
    struct table_row own;
    enum table_step step = table_reader_next(reader->inner, &own);
    if (step != TABLE_ROW) return step;
    base->line = reader->inner->line;
    built_row_clear(&reader->built);
    for (size_t i = 0; i < own.count; i++)
        built_row_add(&reader->built,
                      with_plain_number(base->setup->reading, row_cell(&own, i), &reader->scratch));
    *row = built_row_finish(&reader->built);
    row->total_label = own.total_label;
    return TABLE_ROW;
}

static void close_reader(struct table_reader *base) {
    table_reader_close(((struct decimal_reader *)base)->inner);
}

struct table_reader *decimal_reader_new(struct arena *arena, struct table_reader *inner, struct error *err) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    const char *mark = inner->setup->reading->layout_decimal;
    if (!same(mark, ".") && !same(mark, ",")) {
        error_mistake(err, "%s: expected \".\" or \",\", and found \"%s\"",
                      inner->setup->is_point ? "layout.decimal" : "--decimal", mark);
        table_reader_close(inner);
        return NULL;
    }
    struct buffer buffer = {.arena = arena};
    struct decimal_reader *reader = ARENA_NEW(arena, struct decimal_reader, 1);
    *reader = (struct decimal_reader){.base = reader_base(&kind, inner->setup),
                                      .inner = inner,
                                      .built = {buffer, buffer},
                                      .scratch = buffer};
    return &reader->base;
}
