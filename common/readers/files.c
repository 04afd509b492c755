/* The rows of each file that a pattern has matched, with a `file` column. Columns are matched by name. */
#include "common/base/text_id.h"
#include "common/readers/reader_parts.h"

struct files_reader {
    struct table_reader base;
    struct table_reader *inner;
    struct source source; /* that the inner reader has open */
    bool has_rows;        /* from that one */
    struct arena of_point;
    struct id_map ids;
    struct text *names, *units, *cells;
    size_t count, unit_count;
    uint32_t *places; /* of the inner reader's columns */
    struct built_row built;
};

static bool open_file(struct files_reader *reader, struct source source) {
    const struct table_reader *inner = reader->inner;
    reader->source = source;
    reader->has_rows = false;
    reader->base.setup->notes.fault_source = source.name;
    if (!inner->kind->open(reader->inner, &reader->source)) return false;
    reader->base.has_decimal_commas |= inner->has_decimal_commas;
    reader->places = ARENA_NEW(&reader->of_point, uint32_t, inner->columns.count);
    for (size_t i = 0; i < inner->columns.count; i++) {
        struct text name = text_of(inner->columns.items[i]),
                    unit = inner->units ? inner->units[i] : text_of("");
        uint32_t place = reader->places[i] = id_map_add(&reader->ids, text_id(name));
        if (place == reader->count) {
            *ARENA_PUSH(&reader->of_point, reader->names, reader->count) =
                text_of(text_string(&reader->of_point, name));
            *ARENA_PUSH(&reader->of_point, reader->units, reader->unit_count) =
                text_of(text_string(&reader->of_point, unit));
        } else if (!text_equal(unit, reader->units[place])) {
            reader_doubt(&reader->base, 0, "the unit of %s is \"%.*s\", and \"%s\" in an earlier file",
                         name.data, TEXT_ARGS(unit), reader->units[place].data);
            return false;
        }
    }
    return true;
}

static bool open_source(struct table_reader *base, const struct source *first) {
    struct files_reader *reader = (struct files_reader *)base;
    struct reader_setup *setup = base->setup;
    arena_free(&reader->of_point);
    reader->ids = (struct id_map){.arena = &reader->of_point};
    reader->count = reader->unit_count = 0;
    base->has_decimal_commas = false;
    id_map_add(&reader->ids, 0);
    *ARENA_PUSH(&reader->of_point, reader->names, reader->count) = text_of("file");
    *ARENA_PUSH(&reader->of_point, reader->units, reader->unit_count) = text_of("");
    /* The headers are read first, for the columns, and what they give rise to is told later. */
    bool needs_headers = first->next && !setup->explanation;
    for (const struct source *source = needs_headers ? first : NULL; source; source = source->next)
        if (!open_file(reader, *source)) return false;
    memset(setup->notes.remarks, 0, sizeof setup->notes.remarks);
    if (!open_file(reader, *first)) return false;
    reader_set_columns(base, reader->names, reader->units, reader->count);
    reader->cells = ARENA_NEW(&reader->of_point, struct text, reader->count);
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct files_reader *reader = (struct files_reader *)base;
    struct table_row own;
    enum table_step step;
    while ((step = table_reader_next(reader->inner, &own)) == TABLE_END) {
        if (!reader->has_rows) {
            reader->has_rows = true;
            return reader_fault(base, 0, "the table has only a header");
        }
        if (!reader->source.next) return TABLE_END;
        if (!open_file(reader, *reader->source.next)) return TABLE_FAULT;
    }
    if (step == TABLE_FAULT) return step;
    reader->has_rows = true;
    base->line = reader->inner->line;
    size_t count = base->columns.count;
    for (size_t i = 0; i < count; i++) reader->cells[i] = text_of(i ? "" : reader->source.name);
    for (size_t i = 0; i < own.count; i++)
        if (reader->places[i] < count) reader->cells[reader->places[i]] = row_cell(&own, i);
    built_row_clear(&reader->built);
    for (size_t i = 0; i < count; i++) built_row_add(&reader->built, reader->cells[i]);
    *row = built_row_finish(&reader->built);
    row->total_label = own.total_label ? (uint16_t)(reader->places[own.total_label - 1] + 1) : 0;
    return TABLE_ROW;
}

static void close_reader(struct table_reader *base) {
    struct files_reader *reader = (struct files_reader *)base;
    arena_free(&reader->of_point);
    table_reader_close(reader->inner);
}

struct table_reader *files_reader_new(struct arena *arena, struct table_reader *inner) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct files_reader *reader = ARENA_NEW(arena, struct files_reader, 1);
    *reader = (struct files_reader){.base = reader_base(&kind, inner->setup),
                                    .inner = inner,
                                    .built = {{.arena = arena}, {.arena = arena}}};
    return &reader->base;
}
