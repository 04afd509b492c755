/* Rows from the patterns of `extract`: one for each line that matches, or one from all matches. With no
 * pattern there is one row and no column. */
#include "common/base/text_id.h"
#include "common/readers/convert.h"
#include "common/readers/fold.h"
#include "common/readers/pattern.h"
#include "common/readers/profile.h"
#include "common/readers/reader_parts.h"

#include <ctype.h>

struct extracted {
    struct fold fold;
    struct buffer unit; /* that stands behind the first match */
    uint64_t label;     /* the rank's, before the first match */
    bool has_other_rank;
};

struct extract_reader {
    struct table_reader base;
    struct patterns patterns;
    struct lines lines;
    struct extracted *columns;
    struct text *names, *units, *values;
    struct text *matched; /* for each pattern, the line at hand; with no data if it does not match */
    size_t count;
    bool has_row; /* that `next` has still to give */
    uint64_t rows;
    struct built_row built;
    struct buffer scratch, converted;
};

static bool is_by_line(const struct extract_reader *reader) {
    return is_set(reader->base.setup->reading->row_pattern);
}

static const char *key_of(const struct extract_reader *reader, size_t pattern) {
    return is_by_line(reader) ? "pattern" : reader->base.setup->reading->extract_names.items[pattern];
}

/* The unit behind a number, unless a group takes it too, in which case the user sees it. */
static struct text unit_behind(const struct extract_reader *reader, size_t column, struct text line) {
    struct text value = reader->values[column];
    const char *at = value.data + value.length, *end = line.data + line.length;
    if (!value.length || !is_digit(at[-1])) return text_of("");
    while (at < end && *at == ' ') at++;
    struct text unit = {at, 0};
    while (at + unit.length < end && (isalpha((unsigned char)at[unit.length]) || at[unit.length] & 0x80 ||
                                      strchr("%/", at[unit.length])))
        unit.length++;
    bool is_label = at + unit.length < end && strchr("=:_0123456789", at[unit.length]);
    if (!unit.length || is_label || !(cell_is_unit(unit) || unit_is_multiple(unit))) return text_of("");
    for (size_t i = 0; i < reader->count; i++)
        if (reader->values[i].length && reader->values[i].data == unit.data) return text_of("");
    return unit;
}

/* The column's value in the line at hand, as `decimal` and `units` ask. False after a fault. */
static bool take_value(struct extract_reader *reader, size_t column, struct text line, struct text *value) {
    *value = with_plain_number(reader->base.setup->reading, reader->values[column], &reader->scratch);
    if (!wanted_unit(reader->base.setup->reading, reader->names[column].data)) return true;
    long own = unit_column_of(reader->base.setup->reading->extract_names, column);
    struct text unit =
        own >= 0 && reader->values[own].length ? reader->values[own] : unit_behind(reader, column, line);
    return convert_cell(&reader->base, reader->lines.line.number, reader->names[column].data, unit, value,
                        &reader->converted);
}

/* Sets `matched` and `values` for the line at hand. */
static enum table_step match_line(struct extract_reader *reader) {
    const struct clean_line *line = &reader->lines.line;
    enum table_step step = TABLE_END;
    for (size_t i = 0; i < reader->patterns.count; i++) {
        struct pattern *pattern = reader->patterns.items[i];
        struct text *matched = &reader->matched[i];
        bool matches = pattern_matches_line(pattern, line, matched);
        if (matches ? pattern_cuts_number(pattern, *matched) : pattern_misses_number(pattern, line->text)) {
            struct text shown = quoted_line(line->text);
            return reader_doubt(
                &reader->base, line->number,
                "extract.%s does not take the whole of a number in: %.*s; write a group that does, "
                "such as ([^ ]+), or put what stands beside the number into the pattern",
                key_of(reader, i), TEXT_ARGS(shown));
        }
        if (!matches) matched->data = NULL;
        for (size_t group = 0; group < (is_by_line(reader) ? reader->count : 1); group++)
            reader->values[i + group] =
                matches ? text_trim(pattern_group(pattern, *matched, group)) : text_of("");
        if (matches) step = TABLE_ROW;
    }
    return step;
}

/* False if the unit differs from that of the column's earlier values. */
static bool take_unit(struct extract_reader *reader, size_t column, struct text line, bool is_first) {
    struct buffer *kept = &reader->columns[column].unit;
    const char *wanted = wanted_unit(reader->base.setup->reading, reader->names[column].data);
    struct text unit = wanted ? text_of(wanted) : unit_behind(reader, column, line);
    bool is_same = is_first || text_equal(unit, buffer_text(kept));
    if (is_first || (!is_same && reader->columns[column].fold.way != WAY_FIRST)) {
        kept->length = 0;
        buffer_append(kept, unit.data, unit.length);
    }
    return is_same;
}

static enum table_step word_unit(struct extract_reader *reader, size_t column) {
    struct text shown = quoted_line(reader->lines.line.text);
    return reader_doubt(&reader->base, reader->lines.line.number,
                        "the unit of %s changes in: %.*s; choose one, as in units = { [\"%s\"] = \"%s\" }",
                        reader->names[column].data, TEXT_ARGS(shown), reader->names[column].data,
                        buffer_string(&reader->columns[column].unit));
}

static enum table_step word_no_match(struct extract_reader *reader, size_t pattern) {
    const struct reader_setup *setup = reader->base.setup;
    if (reader->lines.window.failure) return reader_failure(&reader->base, reader->lines.window.failure);
    const char *source =
        is_by_line(reader) ? setup->reading->row_pattern : setup->reading->extract_patterns.items[pattern];
    return reader_fault(&reader->base, 0, "extract.%s \"%s\" matches no line", key_of(reader, pattern),
                        source);
}

static enum table_step find_row(struct extract_reader *reader) {
    while (lines_next(&reader->lines)) {
        enum table_step step = match_line(reader);
        if (step == TABLE_END) continue;
        if (step == TABLE_FAULT) return step;
        built_row_clear(&reader->built);
        for (size_t i = 0; i < reader->count; i++) {
            if (!take_unit(reader, i, reader->matched[0], !reader->rows)) return word_unit(reader, i);
            struct text value;
            if (!take_value(reader, i, reader->matched[0], &value)) return TABLE_FAULT;
            built_row_add(&reader->built, value);
        }
        reader->base.line = reader->lines.line.number;
        reader->rows++;
        return TABLE_ROW;
    }
    if (reader->lines.window.failure || !reader->rows++) return word_no_match(reader, 0);
    return TABLE_END;
}

static enum table_step add_match(struct extract_reader *reader, size_t i) {
    const struct clean_line *line = &reader->lines.line;
    struct extracted *column = &reader->columns[i];
    uint64_t label = text_id((struct text){line->labelled.data, line->labelled.length - line->text.length});
    bool is_first = !column->fold.count;
    if (is_first) column->label = label;
    column->has_other_rank |= label != column->label && reader->matched[i].data == line->text.data;
    bool does_sums = column->fold.way != WAY_NONE && column->fold.way < WAY_FIRST;
    if (!take_unit(reader, i, reader->matched[i], is_first) && does_sums) return word_unit(reader, i);
    struct text value;
    if (!take_value(reader, i, reader->matched[i], &value)) return TABLE_FAULT;
    const char *problem = fold_add(&column->fold, value);
    if (!problem) return TABLE_ROW;
    struct text shown = quoted_line(reader->values[i]);
    return reader_doubt(&reader->base, line->number, "reduce.%s: \"%.*s\" %s", reader->names[i].data,
                        TEXT_ARGS(shown), problem);
}

static enum table_step fold_matches(struct extract_reader *reader) {
    while (reader->count && lines_next(&reader->lines)) {
        enum table_step step = match_line(reader);
        for (size_t i = 0; step == TABLE_ROW && i < reader->count; i++)
            if (reader->matched[i].data) step = add_match(reader, i);
        if (step == TABLE_FAULT) return step;
        if (step == TABLE_ROW)
            reader_explain(&reader->base, reader->lines.line.number, "value", "it matches extract");
    }
    built_row_clear(&reader->built);
    for (size_t i = 0; i < reader->count; i++) {
        struct extracted *column = &reader->columns[i];
        const char *name = reader->names[i].data;
        if (!column->fold.count || reader->lines.window.failure) return word_no_match(reader, i);
        bool is_chosen = column->fold.way == WAY_NONE && column->fold.varies;
        if (is_chosen && (reader->base.setup->tasks > 1 || column->has_other_rank))
            return reader_doubt(
                &reader->base, 0,
                "extract.%s matches %zu lines with differing values, and ranks print in any order; add "
                "reduce = { [\"%s\"] = \"max\" }, or min, sum, mean, median, first or last",
                name, column->fold.count, name);
        if (is_chosen) reader_remark(&reader->base, REMARK_LAST_MATCH, 0, 1);
        built_row_add(&reader->built, fold_result(&column->fold));
    }
    reader->base.line = 0;
    return TABLE_ROW;
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct extract_reader *reader = (struct extract_reader *)base;
    lines_open(&reader->lines, *source);
    reader->rows = 0;
    for (size_t i = 0; i < reader->count; i++) {
        fold_clear(&reader->columns[i].fold);
        reader->columns[i].has_other_rank = false;
    }
    reader->has_row = (is_by_line(reader) ? find_row(reader) : fold_matches(reader)) == TABLE_ROW;
    if (!reader->has_row) return false;
    for (size_t i = 0; i < reader->count; i++) reader->units[i] = buffer_text(&reader->columns[i].unit);
    reader_set_columns(base, reader->names, reader->count ? reader->units : NULL, reader->count);
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct extract_reader *reader = (struct extract_reader *)base;
    enum table_step step = reader->has_row ? TABLE_ROW : is_by_line(reader) ? find_row(reader) : TABLE_END;
    reader->has_row = false;
    if (step == TABLE_ROW) *row = built_row_finish(&reader->built);
    return step;
}

static void close_reader(struct table_reader *base) {
    patterns_free(&((struct extract_reader *)base)->patterns);
}

struct table_reader *extract_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    const struct reading *reading = setup->reading;
    size_t count = reading->extract_names.count;
    struct extract_reader *reader = ARENA_NEW(arena, struct extract_reader, 1);
    *reader = (struct extract_reader){.base = reader_base(&kind, setup),
                                      .lines = lines_make(arena),
                                      .columns = ARENA_NEW(arena, struct extracted, count),
                                      .names = ARENA_NEW(arena, struct text, count),
                                      .units = ARENA_NEW(arena, struct text, count),
                                      .values = ARENA_NEW(arena, struct text, count),
                                      .matched = ARENA_NEW(arena, struct text, count + 1),
                                      .count = count,
                                      .scratch = {.arena = arena},
                                      .converted = {.arena = arena},
                                      .built = {{.arena = arena}, {.arena = arena}}};
    for (size_t i = 0; i < count; i++) {
        reader->names[i] = text_of(reading->extract_names.items[i]);
        enum way way = is_by_line(reader) ? WAY_NONE : way_of(reading, reader->names[i].data);
        reader->columns[i] = (struct extracted){.fold = fold_make(arena, way), .unit = {.arena = arena}};
    }
    int rc = is_by_line(reader)
                 ? patterns_add(arena, &reader->patterns, "extract.pattern", reading->row_pattern, count, err)
                 : patterns_add_named(arena, &reader->patterns, "extract", reading->extract_names,
                                      reading->extract_patterns, err);
    if (rc == 0) return &reader->base;
    close_reader(&reader->base);
    return NULL;
}
