#include "common/readers/classify_line.h"

/* How many of the table's columns have this cell at their own place in `row`. */
static size_t count_in_place(const struct table_shape *shape, const struct text *cells,
                             const struct table_row *row) {
    size_t count = 0;
    for (size_t i = shape->lead; i < shape->width && i < row->count; i++)
        count += text_equal(row_cell(row, i), cells[i - shape->lead]);
    return count;
}

static bool shares_a_name(const struct table_shape *shape, const struct table_row *row) {
    for (size_t i = 0; i < row->count && i < 64; i++)
        for (size_t j = 0; j < shape->width - shape->lead && j < 64; j++)
            if (shape->written[j].length && text_equal(row_cell(row, i), shape->written[j])) return true;
    return false;
}

static bool starts_with_number(const struct profile *line) {
    return line->lead < 64 && line->number_bits >> line->lead & 1;
}

/* It has a number where the model has one, and no word in such a place. */
static bool is_like_model(const struct profile *model, const struct profile *line) {
    return (line->number_bits & model->number_bits) && !(line->word_bits & model->number_bits);
}

/* A line with the right number of cells is a row, unless both its wording and its cells speak against that.
 * A program prints all its rows alike, so in its output less doubt is enough. */
static bool fits_by_chance(const struct table_shape *shape, const struct profile *line) {
    const struct profile *model = &shape->layout.model;
    int in_place = __builtin_popcountll(line->number_bits & model->number_bits);
    int misplaced = __builtin_popcountll(line->word_bits & model->number_bits);
    bool oddly_spaced = line->spaced && !model->spaced,
         odd_phrase = line->phrase && !model->phrase && !line->quoted;
    if (in_place > 1 && in_place > misplaced) return false;
    if (line->sentence && !model->sentence) return oddly_spaced || misplaced;
    if (shape->among_logs && oddly_spaced && odd_phrase) return true;
    if (!misplaced) return false;
    if (in_place) return oddly_spaced && odd_phrase;
    return oddly_spaced || (odd_phrase && !line->numbers && starts_with_number(model));
}

static bool is_prose(const struct profile *model, const struct profile *line) {
    if (line->sentence && !model->sentence) return true;
    bool oddly_spaced = line->spaced && !model->spaced,
         odd_phrase = line->phrase && !model->phrase && !line->quoted;
    return !is_like_model(model, line) && (oddly_spaced || (odd_phrase && model->numbers));
}

/* Names, with a row of their shape below. This moves the window. */
static bool heads_a_table(struct splitter *splitter, char separator, const struct profile *line, bool fits) {
    struct profile below;
    if (!profile_is_names(line) || line->width < 2) return false;
    if (!profile_content(splitter, line->next, separator, &below)) return false;
    if (below.units && !below.numbers && !profile_content(splitter, below.next, separator, &below))
        return false;
    return (below.number_bits & line->word_bits) && profile_fits(line, &below) &&
           (fits || below.count == line->count);
}

/* Separators at the end of a row are harmless, unless a stray one may have pushed its cells along. */
static bool fits_table(const struct table_shape *shape, const struct profile *line) {
    const struct layout *layout = &shape->layout;
    if (line->width > shape->width || line->count < shape->width || line->lead < shape->lead) return false;
    if (line->count == shape->width || line->count == layout->model.count ||
        line->count == layout->header.count)
        return true;
    return layout->model.width == shape->width && !(line->word_bits & layout->model.number_bits);
}

/* It has words, and no number, where the model has its numbers. */
static bool lacks_numbers(const struct profile *model, const struct profile *line) {
    return (line->word_bits & model->number_bits) && !(line->number_bits & model->number_bits);
}

/* Another run's header, with other names or another order, or its units row. */
static bool changes_header(const struct table_shape *shape, const struct profile *line,
                           const struct table_row *row) {
    if (line->numbers || !lacks_numbers(&shape->layout.model, line)) return false;
    return (shape->after_header && line->units && (shape->units || line->units == line->words)) ||
           shares_a_name(shape, row);
}

/* With no separator to go by, any line with the right number of words fits. */
static enum stray judge_fitting_words(struct splitter *splitter, const struct table_shape *shape,
                                      char separator, const struct profile *line) {
    const struct profile *model = &shape->layout.model;
    if (lacks_numbers(model, line))
        return separator == WIDE_BLANKS && shape->after_gap && heads_a_table(splitter, separator, line, true)
                   ? STRAY_OTHER_TABLE
                   : STRAY_LOG;
    bool starts_oddly = (line->word_bits & model->number_bits & 1) || (line->sentence && !model->sentence);
    return starts_oddly && line->words >= line->numbers ? STRAY_LOG : STRAY_ROW;
}

/* A row of words may be a failed run, as in copy,FAILED. It is a header only where that is unlikely. */
static bool may_be_header(const struct table_shape *shape, const struct profile *line,
                          const struct table_row *row) {
    const struct profile *model = &shape->layout.model;
    if (shape->has_mixed_columns || line->offset < model->offset || row_repeats_a_cell(row)) return false;
    return shape->after_gap || (line->words == shape->width - shape->lead &&
                                __builtin_popcountll(line->word_bits & model->number_bits) > 1);
}

static enum stray judge_fitting(struct splitter *splitter, const struct table_shape *shape, char separator,
                                const struct profile *line, const struct table_row *row) {
    const struct profile *model = &shape->layout.model;
    if (changes_header(shape, line, row)) return STRAY_OTHER_TABLE;
    if (splits_at_blanks(separator) || shape->width == 1)
        return judge_fitting_words(splitter, shape, separator, line);
    if (fits_by_chance(shape, line)) return STRAY_LOG;
    if (!lacks_numbers(model, line)) return STRAY_ROW;
    if (may_be_header(shape, line, row) && heads_a_table(splitter, separator, line, true))
        return STRAY_OTHER_TABLE;
    return shape->among_logs && !model->words && !line->numbers && !line->absent && line->lead == model->lead
               ? STRAY_LOG
               : STRAY_ROW;
}

static enum stray judge_lone_cell(const struct table_shape *shape, const struct profile *line,
                                  struct text cell) {
    const struct profile *model = &shape->layout.model;
    if (model->number_bits & 1) return line->numbers ? STRAY_RAGGED : STRAY_LOG;
    bool may_be_cut = line->unended && (!line->phrase || model->phrase);
    return may_be_cut || text_equal(cell, shape->model_start) ? STRAY_RAGGED : STRAY_LOG;
}

static enum stray judge_misfit(struct splitter *splitter, const struct table_shape *shape, char separator,
                               const struct profile *line, const struct table_row *row) {
    const struct profile *model = &shape->layout.model;
    if (line->count == 1) return judge_lone_cell(shape, line, row_cell(row, 0));
    if (profile_is_closed_early(&shape->layout.header, line)) return STRAY_SHORT_ROW;
    if (splits_at_blanks(separator)) {
        bool like_row = (is_like_model(model, line) && 2 * line->numbers >= line->count) || !line->words;
        return like_row && (!line->sentence || model->sentence) ? STRAY_RAGGED : STRAY_LOG;
    }
    bool prose = is_prose(model, line),
         may_head = !prose || (!line->sentence && line->spaced == model->spaced);
    if (may_head && heads_a_table(splitter, separator, line, false)) return STRAY_OTHER_TABLE;
    return prose ? STRAY_LOG : STRAY_RAGGED;
}

/* Cells of an aligned table may touch, or hold single spaces, in some rows and not in others. */
static void try_other_blanks(struct splitter *splitter, const struct table_shape *shape, struct profile *line,
                             struct table_row *row, char *separator) {
    char other = *separator == ANY_BLANKS ? WIDE_BLANKS : ANY_BLANKS;
    uint64_t offset = line->offset;
    profile_line(splitter, offset, other, line, row);
    if (line->count == shape->width && !(line->word_bits & shape->layout.model.number_bits))
        *separator = other;
    else
        profile_line(splitter, offset, ANY_BLANKS, line, row);
    if (line->count == shape->width && *separator != other)
        profile_line(splitter, offset, *separator, line, row);
}

enum stray stray_judge(struct splitter *splitter, const struct table_shape *shape, uint64_t offset,
                       struct profile *line, char *separator) {
    const struct layout *layout = &shape->layout;
    struct table_row row;
    *separator = layout->separator;
    profile_line(splitter, offset, *separator, line, &row);
    if (line->kind == LINE_BLANK || line->kind == LINE_TOOL) return STRAY_NOTHING;
    size_t columns = shape->width - shape->lead;
    bool may_repeat = line->width && line->width <= shape->width;
    if (may_repeat && count_in_place(shape, shape->written, &row) == columns) return STRAY_HEADER;
    if (may_repeat && shape->units && count_in_place(shape, shape->units, &row) == columns)
        return STRAY_UNITS;
    if (line->kind == LINE_COMMENT) {
        bool is_header = layout->header.kind == LINE_COMMENT && line->width == shape->width &&
                         profile_is_names(line) && shares_a_name(shape, &row);
        bool is_like_row =
            line->numbers && line->count > 1 && !splits_at_blanks(*separator) && fits_table(shape, line);
        return is_header ? STRAY_OTHER_TABLE : is_like_row ? STRAY_LOG : STRAY_NOTHING;
    }
    if (line->split != SPLIT_ROW) return STRAY_FAULT;
    if (splits_at_blanks(*separator) && line->count != shape->width)
        try_other_blanks(splitter, shape, line, &row, separator);
    if (fits_table(shape, line)) return judge_fitting(splitter, shape, *separator, line, &row);
    return judge_misfit(splitter, shape, *separator, line, &row);
}
