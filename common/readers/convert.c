#include "common/readers/convert.h"

#include "common/readers/reader_parts.h"
#include "common/table/number.h"
#include "common/table/units.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

struct convert_reader {
    struct table_reader base;
    struct table_reader *inner;
    struct arena of_header;
    uint64_t inner_serial;
    const char **wanted;       /* for each column, or NULL */
    long *unit_columns;        /* for each of those */
    const char **column_units; /* what a unit column then says, or NULL */
    struct built_row built;
    struct buffer scratch;
};

const char *wanted_unit(const struct reading *reading, const char *column) {
    long position = strings_find(reading->unit_names, column);
    return position < 0 ? NULL : reading->unit_values.items[position];
}

static double ratio_of(struct text from, struct text to) {
    char own[NUMBER_SIZE], other[NUMBER_SIZE];
    snprintf(own, sizeof own, "%.*s", TEXT_ARGS(from));
    snprintf(other, sizeof other, "%.*s", TEXT_ARGS(to));
    return unit_ratio(own, other);
}

bool units_differ_in_scale(struct text a, struct text b) {
    double ratio = text_equal(a, b) ? 1 : ratio_of(a, b);
    return !isnan(ratio) && ratio != 1;
}

bool convert_cell(struct table_reader *reader, uint64_t line, const char *column, struct text unit,
                  struct text *cell, struct buffer *scratch) {
    const char *wanted = wanted_unit(reader->setup->reading, column);
    struct number number;
    if (!wanted || !number_read(*cell, &number)) return true;
    if (number.unit.length) unit = number.unit;
    if (!unit.length) return true;
    double ratio = ratio_of(unit, text_of(wanted));
    if (isnan(ratio) || number.mark == MARK_COMMA_OR_THOUSANDS) {
        reader_doubt(reader, line, "%s: \"%.*s\" in %.*s cannot be given in %s%s", column, TEXT_ARGS(*cell),
                     TEXT_ARGS(unit), wanted, isnan(ratio) ? "" : " until the decimal mark is set");
        return false;
    }
    /* Fifteen digits keep 1.9 ms from becoming 1899.9999999999998 us. */
    scratch->length = 0;
    buffer_printf(scratch, "%.15g", number.value * ratio);
    *cell = buffer_text(scratch);
    return true;
}

static bool ends_in(struct text text, struct text ending) {
    return ending.length <= text.length &&
           strncasecmp(text.data + text.length - ending.length, ending.data, ending.length) == 0;
}

long unit_column_of(struct strings columns, size_t column) {
    long bare = -1;
    for (size_t i = 0; i < columns.count; i++) {
        struct text stem = text_of(columns.items[i]);
        stem.length -= ends_in(stem, text_of("units"));
        if (i == column || !ends_in(stem, text_of("unit"))) continue;
        stem.length -= strlen("unit");
        if (!stem.length) bare = (long)i;
        if (stem.length < 2 || !strchr("_ .-", stem.data[--stem.length])) continue;
        const char *name = columns.items[column];
        if (ends_in(text_of(name), stem) || strncasecmp(name, stem.data, stem.length) == 0) return (long)i;
    }
    return bare;
}

static void take_columns(struct convert_reader *reader) {
    const struct table_reader *inner = reader->inner;
    struct arena *arena = &reader->of_header;
    size_t count = inner->columns.count;
    arena_free(arena);
    reader->wanted = ARENA_NEW(arena, const char *, count);
    reader->column_units = ARENA_NEW(arena, const char *, count);
    reader->unit_columns = ARENA_NEW(arena, long, count);
    struct text *units = ARENA_NEW(arena, struct text, count);
    for (size_t i = 0; i < count; i++) {
        reader->wanted[i] = wanted_unit(inner->setup->reading, inner->columns.items[i]);
        units[i] = reader->wanted[i] ? text_of(reader->wanted[i])
                   : inner->units    ? inner->units[i]
                                     : text_of("");
        reader->unit_columns[i] = reader->wanted[i] ? unit_column_of(inner->columns, i) : -1;
        if (reader->unit_columns[i] >= 0) reader->column_units[reader->unit_columns[i]] = reader->wanted[i];
    }
    /* A unit column keeps its cells while it also speaks for a column that is not converted to the same. */
    for (size_t i = 0; i < count; i++) {
        long own = unit_column_of(inner->columns, i);
        bool is_named = own >= 0 && strlen(inner->columns.items[own]) > strlen("units");
        if (own >= 0 && reader->column_units[own] &&
            (reader->wanted[i] ? !same(reader->wanted[i], reader->column_units[own]) : is_named))
            reader->column_units[own] = NULL;
    }
    reader->base.units = units;
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct convert_reader *reader = (struct convert_reader *)base;
    if (!reader->inner->kind->open(reader->inner, source)) return false;
    const struct text *units = base->units;
    reader_mirror(base, reader->inner);
    base->units = units;
    if (reader->inner_serial != reader->inner->header_serial) take_columns(reader);
    reader->inner_serial = reader->inner->header_serial;
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct convert_reader *reader = (struct convert_reader *)base;
    const struct table_reader *inner = reader->inner;
    struct table_row own;
    enum table_step step = table_reader_next(reader->inner, &own);
    if (step != TABLE_ROW) return step;
    base->line = inner->line;
    built_row_clear(&reader->built);
    for (size_t i = 0; i < own.count; i++) {
        struct text cell = reader->column_units[i] ? text_of(reader->column_units[i]) : row_cell(&own, i);
        struct text unit = reader->unit_columns[i] >= 0 ? row_cell(&own, (size_t)reader->unit_columns[i])
                           : inner->units               ? inner->units[i]
                                                        : text_of("");
        if (reader->wanted[i] &&
            !convert_cell(base, base->line, inner->columns.items[i], unit, &cell, &reader->scratch))
            return TABLE_FAULT;
        built_row_add(&reader->built, cell);
    }
    *row = built_row_finish(&reader->built);
    row->total_label = own.total_label;
    return TABLE_ROW;
}

static void close_reader(struct table_reader *base) {
    arena_free(&((struct convert_reader *)base)->of_header);
    table_reader_close(((struct convert_reader *)base)->inner);
}

struct table_reader *convert_reader_new(struct arena *arena, struct table_reader *inner) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct buffer buffer = {.arena = arena};
    struct convert_reader *reader = ARENA_NEW(arena, struct convert_reader, 1);
    *reader = (struct convert_reader){.base = reader_base(&kind, inner->setup),
                                      .inner = inner,
                                      .built = {buffer, buffer},
                                      .scratch = buffer};
    return &reader->base;
}
