/* Makes one row of a point's rows that have equal keys. */
#include "common/base/text_id.h"
#include "common/readers/convert.h"
#include "common/readers/fold.h"
#include "common/readers/reader_parts.h"

struct group {
    struct fold *folds; /* for each inner column */
    uint16_t total_label;
};

struct reduce_reader {
    struct table_reader base;
    struct table_reader *inner;
    struct arena of_point;
    struct id_map group_ids;
    struct group *groups;
    long *unit_columns; /* for each column that is reduced */
    size_t group_count, next_group;
    size_t first_column; /* 1 where `file` is left out */
    struct built_row built;
};

static bool is_key(const struct reading *reading, const char *name) {
    return strings_find(reading->keys, name) >= 0 || strings_find(reading->context_names, name) >= 0;
}

static struct fold *group_of(struct reduce_reader *reader, const struct table_row *row, const bool *keys) {
    struct hash hash = hash_start();
    for (size_t i = 0; i < row->count; i++)
        if (keys[i]) hash_number(&hash, text_id(row_cell(row, i)));
    uint32_t position = id_map_add(&reader->group_ids, hash_end(hash));
    if (position == reader->group_count) {
        struct fold *folds = ARENA_NEW(&reader->of_point, struct fold, row->count);
        for (size_t i = 0; i < row->count; i++)
            folds[i] = fold_make(&reader->of_point,
                                 way_of(reader->base.setup->reading, reader->inner->columns.items[i]));
        *ARENA_PUSH(&reader->of_point, reader->groups, reader->group_count) =
            (struct group){folds, row->total_label};
    }
    return reader->groups[position].folds;
}

static bool has_one_scale(struct reduce_reader *reader, const struct table_row *row,
                          const struct fold *folds) {
    for (size_t i = 0; i < row->count; i++) {
        long own = reader->unit_columns[i];
        if (own < 0 || !folds[own].count ||
            text_equal(row_cell(row, (size_t)own), buffer_text(&folds[own].kept)))
            continue;
        const char *name = reader->inner->columns.items[i];
        reader_doubt(&reader->base, reader->inner->line,
                     "reduce.%s: the unit changes among the rows; add units = { [\"%s\"] = \"%s\" }", name,
                     name, buffer_string(&folds[own].kept));
        return false;
    }
    return true;
}

static bool add_row(struct reduce_reader *reader, const struct table_row *row, const bool *keys) {
    const struct table_reader *inner = reader->inner;
    struct fold *folds = group_of(reader, row, keys);
    if (!has_one_scale(reader, row, folds)) return false;
    for (size_t i = 0; i < row->count; i++) {
        const char *name = inner->columns.items[i], *problem = fold_add(&folds[i], row_cell(row, i));
        struct text shown = quoted_line(row_cell(row, i));
        if (problem) {
            reader_doubt(&reader->base, inner->line, "reduce.%s: \"%.*s\" %s", name, TEXT_ARGS(shown),
                         problem);
            return false;
        }
        if (!folds[i].way && folds[i].varies &&
            strings_find(reader->base.setup->reading->metrics, name) >= 0) {
            reader_doubt(&reader->base, inner->line,
                         "the metric %s differs among the rows that reduce joins; add it to reduce, as in "
                         "[\"%s\"] = \"max\"",
                         name, name);
            return false;
        }
    }
    return true;
}

static bool has_reduced_columns(struct reduce_reader *reader) {
    struct strings wanted = reader->base.setup->reading->reduce_names, columns = reader->inner->columns;
    for (size_t i = 0; i < wanted.count; i++) {
        if (strings_find(columns, wanted.items[i]) >= 0) continue;
        reader_doubt(&reader->base, 0, "reduce: there is no column \"%s\"; there are %.500s", wanted.items[i],
                     strings_join(&reader->of_point, columns, ", "));
        return false;
    }
    return true;
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct reduce_reader *reader = (struct reduce_reader *)base;
    const struct reading *reading = base->setup->reading;
    struct table_reader *inner = reader->inner;
    arena_free(&reader->of_point);
    reader->group_ids = (struct id_map){.arena = &reader->of_point};
    reader->group_count = reader->next_group = 0;
    if (!inner->kind->open(inner, source) || !has_reduced_columns(reader)) return false;
    bool *keys = ARENA_NEW(&reader->of_point, bool, inner->columns.count);
    reader->unit_columns = ARENA_NEW(&reader->of_point, long, inner->columns.count);
    for (size_t i = 0; i < inner->columns.count; i++) {
        const char *name = inner->columns.items[i];
        keys[i] = is_key(reading, name);
        reader->unit_columns[i] =
            way_of(reading, name) && !wanted_unit(reading, name) ? unit_column_of(inner->columns, i) : -1;
    }
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(inner, &row)) != TABLE_END;)
        if (step == TABLE_FAULT ||
            ((!row.total_label || keys[row.total_label - 1]) && !add_row(reader, &row, keys)))
            return false;
    reader_mirror(base, inner);
    reader->first_column = reading_has_file_pattern(reading) && !keys[0];
    base->columns = (struct strings){inner->columns.items + reader->first_column,
                                     inner->columns.count - reader->first_column};
    if (base->units) base->units += reader->first_column;
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct reduce_reader *reader = (struct reduce_reader *)base;
    if (reader->next_group == reader->group_count) return TABLE_END;
    const struct group *group = &reader->groups[reader->next_group++];
    struct fold *folds = group->folds;
    built_row_clear(&reader->built);
    for (size_t i = reader->first_column; i < reader->inner->columns.count; i++)
        built_row_add(&reader->built,
                      !folds[i].way && folds[i].varies ? text_of("") : fold_result(&folds[i]));
    *row = built_row_finish(&reader->built);
    if (group->total_label) row->total_label = (uint16_t)(group->total_label - reader->first_column);
    return TABLE_ROW;
}

static void close_reader(struct table_reader *base) {
    struct reduce_reader *reader = (struct reduce_reader *)base;
    arena_free(&reader->of_point);
    table_reader_close(reader->inner);
}

struct table_reader *reduce_reader_new(struct arena *arena, struct table_reader *inner, struct error *err) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct reduce_reader *reader = ARENA_NEW(arena, struct reduce_reader, 1);
    *reader = (struct reduce_reader){.base = reader_base(&kind, inner->setup),
                                     .inner = inner,
                                     .built = {{.arena = arena}, {.arena = arena}}};
    if (ways_check(inner->setup->reading, err) == 0) return &reader->base;
    close_reader(&reader->base);
    return NULL;
}
