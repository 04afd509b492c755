/* Puts in front of each row the last match of each context's pattern, in the lines up to that row. */
#include "common/readers/pattern.h"
#include "common/readers/reader_parts.h"

struct context_reader {
    struct table_reader base;
    struct table_reader *inner;
    struct patterns patterns;
    struct lines lines;
    struct buffer *values;
    bool *has_matched;
    struct built_row built;
};

static bool open_source(struct table_reader *base, const struct source *source) {
    struct context_reader *reader = (struct context_reader *)base;
    if (!reader->inner->kind->open(reader->inner, source)) return false;
    lines_open(&reader->lines, *source);
    for (size_t i = 0; i < reader->patterns.count; i++) {
        reader->values[i].length = 0;
        reader->has_matched[i] = false;
    }
    reader_wrap_columns(base, base->setup->reading->context_names, reader->inner, (struct strings){0});
    base->has_decimal_commas = reader->inner->has_decimal_commas;
    return true;
}

static void read_until(struct context_reader *reader, uint64_t line) {
    while (reader->lines.line.number < line && lines_next(&reader->lines)) {
        for (size_t i = 0; i < reader->patterns.count; i++) {
            struct text matched;
            if (!pattern_matches_line(reader->patterns.items[i], &reader->lines.line, &matched)) continue;
            struct text value = text_trim(pattern_group(reader->patterns.items[i], matched, 0));
            value.length = strnlen(value.data, value.length);
            reader->values[i].length = 0;
            buffer_append(&reader->values[i], value.data, value.length);
            reader->has_matched[i] = true;
        }
    }
}

/* A pattern that never matches is a mistake, which would otherwise pool the blocks. */
static enum table_step check_matches(struct context_reader *reader) {
    const struct reading *reading = reader->base.setup->reading;
    read_until(reader, UINT64_MAX);
    for (size_t i = 0; i < reader->patterns.count; i++) {
        if (reader->has_matched[i]) continue;
        reader->has_matched[i] = true;
        return reader_doubt(&reader->base, 0, "context.%s \"%s\" matches no line",
                            reading->context_names.items[i], reading->context_patterns.items[i]);
    }
    return TABLE_END;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct context_reader *reader = (struct context_reader *)base;
    struct table_row own;
    enum table_step step = table_reader_next(reader->inner, &own);
    if (step != TABLE_ROW) return step == TABLE_END ? check_matches(reader) : step;
    base->line = reader->inner->line;
    read_until(reader, base->line ? base->line : UINT64_MAX);
    built_row_clear(&reader->built);
    for (size_t i = 0; i < reader->patterns.count; i++)
        built_row_add(&reader->built, buffer_text(&reader->values[i]));
    for (size_t i = 0; i < own.count; i++) built_row_add(&reader->built, row_cell(&own, i));
    *row = built_row_finish(&reader->built);
    row->total_label = own.total_label ? (uint16_t)(own.total_label + reader->patterns.count) : 0;
    return TABLE_ROW;
}

static void close_reader(struct table_reader *base) {
    struct context_reader *reader = (struct context_reader *)base;
    patterns_free(&reader->patterns);
    table_reader_close(reader->inner);
}

struct table_reader *context_reader_new(struct arena *arena, struct table_reader *inner, struct error *err) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    const struct reading *reading = inner->setup->reading;
    size_t count = reading->context_names.count;
    struct context_reader *reader = ARENA_NEW(arena, struct context_reader, 1);
    *reader = (struct context_reader){.base = reader_base(&kind, inner->setup),
                                      .inner = inner,
                                      .lines = lines_make(arena),
                                      .values = ARENA_NEW(arena, struct buffer, count),
                                      .has_matched = ARENA_NEW(arena, bool, count),
                                      .built = {{.arena = arena}, {.arena = arena}}};
    for (size_t i = 0; i < count; i++) reader->values[i].arena = arena;
    if (patterns_add_named(arena, &reader->patterns, "context", reading->context_names,
                           reading->context_patterns, err) == 0)
        return &reader->base;
    close_reader(&reader->base);
    return NULL;
}
