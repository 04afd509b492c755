#include "common/readers/rank.h"

enum { LOOKAHEAD = 8, FEW_ROWS = 3, MOST_PROSE = 10000 };

struct trial {
    struct splitter *splitter;
    struct layout_hints hints;
    struct layout *layout;
    bool saw_ragged; /* lines with numbers, but of another shape, follow the header */
};

/* Below a header with no blank behind its separators, a line that has one is a log line, if rows follow. */
static bool is_aside(const struct profile *header, const struct profile *line) {
    return header->kind == LINE_CONTENT && profile_is_names(header) && !header->spaced && !header->sentence &&
           line->spaced && (line->phrase || line->sentence || !line->numbers);
}

/* True if a line that does not fit the header is a better header itself. */
static bool outranks(const struct profile *header, const struct profile *line) {
    return profile_is_names(line) && !line->spaced && !line->sentence &&
           (header->spaced || line->width > header->width);
}

/* How many lines of another shape may stand before a row. Words a space apart fit too easily to allow any. */
static size_t patience_at(const struct layout *layout, uint64_t offset) {
    if (!splits_at_blanks(layout->separator)) return LOOKAHEAD;
    return layout->separator == ANY_BLANKS && layout->header.kind == LINE_CONTENT &&
                   offset == layout->header.next
               ? 1
               : FEW_ROWS;
}

/* Finds the next line that has the header's shape. */
static bool next_fit(struct trial *trial, uint64_t offset, struct profile *row) {
    const struct profile *header = &trial->layout->header;
    char separator = trial->layout->separator;
    bool aligned = splits_at_blanks(separator), in_comment = header->kind == LINE_COMMENT;
    size_t patience = patience_at(trial->layout, offset), asides = 0;
    struct table_row cells;
    uint64_t fallback = 0;
    for (; patience && asides < MOST_PROSE && profile_line(trial->splitter, offset, separator, row, &cells);
         offset = row->next) {
        bool fits = row->count && profile_fits(header, row);
        if (row->kind == LINE_COMMENT && in_comment && fits && !row->units) break;
        if (row->kind != LINE_CONTENT) {
            patience -= row->kind == LINE_COMMENT && (aligned || in_comment);
        } else if (is_aside(header, row)) {
            if (fits && !fallback) fallback = offset;
            asides += fits;
        } else if (fits) {
            return true;
        } else if (row->width > 1 || aligned || in_comment || header->width == 1) {
            if (!aligned && outranks(header, row)) break;
            trial->saw_ragged |= !aligned && row->numbers && !row->spaced && !row->sentence;
            patience--;
        }
    }
    return fallback && profile_line(trial->splitter, fallback, separator, row, &cells);
}

/* As where a spreadsheet's cells were merged: it has empty cells or repeats a name. */
static bool spans_columns(const struct trial *trial, const struct profile *line) {
    struct table_row row;
    return profile_filled(line) < line->width ||
           (split_record(trial->splitter, line->offset, trial->layout->separator, &row) == SPLIT_ROW &&
            row_repeats_a_cell(&row));
}

/* True if the header is only a title, a setting or a log line that happens to fit the names below it.
 * `above` is the line before those that has the header's shape. */
static bool is_title(const struct trial *trial, const struct profile *above, const struct profile *names) {
    const struct profile *upper = &trial->layout->header;
    if (upper->sentence || (upper->spaced && !names->spaced)) return true;
    if (profile_filled(names) > profile_filled(upper) && upper->width < upper->count) return true;
    struct profile below;
    struct table_row row;
    if (!profile_line(trial->splitter, names->next, trial->layout->separator, &below, &row) ||
        below.kind != LINE_CONTENT)
        return false;
    /* Words above numbers may also be a first row whose run has failed, so it takes one more sign. */
    uint64_t above_numbers = below.number_bits & names->word_bits;
    bool stands_apart = names->offset != above->next || profile_filled(upper) == 1;
    bool is_wordier = upper->count == 2 && upper->phrase && !names->phrase && !below.phrase;
    bool names_all = trial->hints.among_logs && above_numbers == names->word_bits && names->words > 1;
    if (__builtin_popcountll(above_numbers) > 1 && above_numbers == below.number_bits && !names->absent &&
        spans_columns(trial, upper) && !spans_columns(trial, names))
        return true;
    return above_numbers && (stands_apart || is_wordier || names_all);
}

static bool is_units_row(const struct profile *header, const struct profile *line,
                         const struct profile *below) {
    if (!line->units || line->numbers || !below->numbers) return false;
    if (line->word_bits & below->word_bits)
        return line->units == line->words && (line->word_bits & below->number_bits);
    return profile_filled(line) < header->width || 2 * line->units >= line->words;
}

/* For names with a row below. Takes the first row with a number as the model, where one comes soon. */
static enum rank rank_names(struct trial *trial) {
    struct layout *layout = trial->layout;
    const struct profile *header = &layout->header;
    struct profile first = layout->model, below = first, last = first, before_last = *header;
    bool in_comment = header->kind == LINE_COMMENT;
    size_t reach = in_comment ? 0 : header->width == 1 || splits_at_blanks(layout->separator) ? 1 : LOOKAHEAD;
    for (size_t i = 0; !below.numbers && i < reach && next_fit(trial, below.next, &below); i++) {
        if (i == 0) layout->has_units = is_units_row(header, &first, &below);
        if (below.numbers)
            layout->model = below;
        else
            before_last = last, last = below;
    }
    if (layout->has_units) layout->units = first;
    if (!layout->has_units && profile_is_names(&first) && is_title(trial, header, &first)) return RANK_NONE;
    /* Several settings, such as a machine and a date, may stand above the names. */
    if (!layout->has_units && last.offset != first.offset && profile_is_names(&last) &&
        !spans_columns(trial, &last) && is_title(trial, &before_last, &last))
        return RANK_NONE;
    if (header->sentence && first.sentence) return RANK_NONE;
    if (layout->model.numbers)
        return in_comment || header->spaced || header->sentence ? RANK_LIKELY : RANK_CERTAIN;
    if (in_comment || (header->spaced && trial->hints.among_logs)) return RANK_NONE;
    return header->spaced ? RANK_PROSE_LIKE : RANK_DELIMITED;
}

static enum rank rank_lone_names(const struct trial *trial) {
    const struct profile *header = &trial->layout->header;
    if (header->kind == LINE_COMMENT) return RANK_NONE;
    return trial->saw_ragged && !header->spaced && !trial->hints.column_count ? RANK_DELIMITED
                                                                              : RANK_ONE_LINE;
}

/* Names such as 1, 2, 4, as a pivot has, come after words of which one stands above a number. */
static bool has_numbers_for_names(const struct layout *layout) {
    const struct profile *header = &layout->header;
    uint64_t first_number = header->number_bits & -header->number_bits;
    return !header->sentence && !header->labelled && (header->word_bits & layout->model.number_bits) &&
           header->word_bits < first_number;
}

static enum rank rank_headless(const struct trial *trial, bool has_second_row) {
    const struct profile *first = &trial->layout->header;
    size_t named = trial->hints.column_count;
    if (named && (first->width - first->lead > named || first->count < named)) return RANK_ONE_LINE;
    if (!has_second_row) return named ? RANK_ONE_COLUMN : RANK_ONE_LINE;
    return first->spaced && !named ? RANK_PROSE_LIKE : RANK_DELIMITED;
}

/* Where names were given, a file keeps a header of its own only if there is no doubt that it is one. */
static enum rank rank_by_shape(struct trial *trial) {
    struct layout *layout = trial->layout;
    bool named = trial->hints.column_count, has_row = next_fit(trial, layout->header.next, &layout->model);
    if (!has_row) layout->model = (struct profile){0};
    enum rank rank = RANK_NONE;
    if (profile_is_names(&layout->header)) {
        rank = has_row ? rank_names(trial) : rank_lone_names(trial);
        layout->has_header = !named || layout->model.numbers;
    } else if (layout->header.kind != LINE_COMMENT) {
        layout->has_header = !named && has_numbers_for_names(layout);
        rank = layout->has_header ? RANK_LIKELY
                                  : rank_headless(trial, has_row && !profile_is_names(&layout->model));
    }
    if (!layout->has_header) layout->model = layout->header;
    return rank;
}

/* Words with blanks between them are everywhere, so it takes a row that is about half numbers. */
static enum rank rank_aligned(struct trial *trial) {
    const struct layout *layout = trial->layout;
    const struct profile *model = &layout->model;
    if (!model->numbers || 2 * (model->numbers + model->absent + (model->count > 2)) < model->count)
        return RANK_NONE;
    struct profile below = *model;
    size_t rows = 1;
    while (rows < FEW_ROWS && next_fit(trial, below.next, &below) && (below.number_bits & model->number_bits))
        rows++;
    if (!layout->has_header && model->words > model->numbers) return RANK_NONE;
    if (!layout->has_header) return rows > 1 ? RANK_PROSE_LIKE : RANK_ONE_LINE;
    if (layout->header.numbers || layout->header.sentence) return RANK_NONE;
    if (rows == FEW_ROWS) return RANK_ALIGNED;
    bool is_prose =
        layout->separator == ANY_BLANKS && model->words >= model->numbers && (rows == 1 || model->sentence);
    return is_prose ? RANK_NONE : RANK_SHORT_ALIGNED;
}

static enum rank rank_one_column(const struct trial *trial, enum rank by_shape) {
    const struct layout *layout = trial->layout;
    if (layout->header.sentence || layout->header.count > 2 || by_shape == RANK_NONE) return RANK_NONE;
    if (layout->model.numbers)
        return layout->has_header || trial->hints.column_count ? RANK_ONE_COLUMN : RANK_ONE_LINE;
    /* Among log lines, only its quotes tell a lone cell of text from one of them. */
    bool may_be_log = trial->hints.among_logs && !layout->model.quoted;
    return may_be_log || layout->skipped || layout->header.phrase ? RANK_NONE : RANK_ONE_LINE;
}

enum rank rank_layout(struct splitter *splitter, struct layout_hints hints, struct layout *layout) {
    struct trial trial = {.splitter = splitter, .hints = hints, .layout = layout};
    enum rank rank = rank_by_shape(&trial);
    if (layout->header.width == 1) return rank_one_column(&trial, rank);
    return rank != RANK_NONE && splits_at_blanks(layout->separator) ? rank_aligned(&trial) : rank;
}
