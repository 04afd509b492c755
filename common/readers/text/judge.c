#include "common/readers/text/judge.h"

#include "common/readers/text/matrix.h"
#include "common/table/number.h"

#include <ctype.h>

/* A line, held against the table's first row. */
struct evidence {
    const struct text_table *table;
    const struct cut *cut;
    const struct profile *line, *model;
    const struct surroundings *around;
    enum fit fit;
    struct text label;       /* the first cell */
    int in_place;            /* numbers where the first row has numbers */
    int misplaced;           /* words there */
    bool is_aligned;         /* the table is */
    bool is_word_for_number; /* in the first column */
    bool is_loose;           /* aligned, and only the count of its words makes it fit */
    bool is_out_of_line, is_oddly_spaced, is_sentence, is_prose;
    bool is_followed; /* by a line that has numbers in place */
};

static struct ruling rule(enum judgement judgement, const char *why) {
    return (struct ruling){judgement, why};
}

static struct evidence gather(const struct text_table *table, const struct cut *cut, enum fit fit,
                              const struct surroundings *around) {
    const struct profile *line = &cut->profile, *model = &table->model;
    uint64_t first_bit = table->lead < 64 ? (uint64_t)1 << table->lead : 0;
    uint64_t word_bits = line->word_bits & ~(line->starts_with_digit && line->numbers ? first_bit : 0);
    /* A gap in the first row does not say that its column has no numbers. */
    uint64_t numeric = fit && model->numbers ? ~model->word_bits : model->number_bits;
    bool is_tight = !table->header.spaced && (!model->spaced || !line->spaced);
    struct evidence evidence = {
        .table = table,
        .cut = cut,
        .line = line,
        .model = model,
        .around = around,
        .fit = fit,
        .label = cut->row.count > table->lead ? row_cell(&cut->row, table->lead) : text_of(""),
        .in_place = __builtin_popcountll(line->number_bits & numeric),
        .misplaced = __builtin_popcountll(
            word_bits & (table->layout.separator == ALIGNED && (fit == FIT_COUNTED || !table->layout.is_wide)
                             ? numeric
                             : model->number_bits)),
        .is_aligned = table->layout.separator == ALIGNED,
        .is_word_for_number = word_bits & model->number_bits & first_bit,
        .is_out_of_line = table->layout.is_wide && fit != FIT_PLACED && fit != FIT_GAPPED,
        /* printf pads a short number with blanks, to the width of the others. */
        .is_oddly_spaced = is_tight && line->spaced != model->spaced &&
                           (line->raw_width != model->raw_width || !line->numbers),
        .is_sentence = line->sentence && !model->sentence,
        .is_followed = (around->below.number_bits & model->number_bits) &&
                       !(around->below.word_bits & model->number_bits)};
    evidence.is_loose = evidence.is_aligned && (evidence.is_out_of_line || !table->layout.is_wide);
    evidence.is_prose = evidence.is_sentence || (evidence.is_oddly_spaced && line->spaced) ||
                        (line->phrase && !model->phrase && model->numbers && !line->has_failure &&
                         !(fit && !evidence.misplaced));
    return evidence;
}

bool is_plain_row(const struct text_table *table, const struct cut *cut, enum fit fit) {
    const struct profile *line = &cut->profile, *model = &table->model;
    return fit >= FIT_COUNTED && profile_starts_with_number(line) && profile_starts_with_number(model) &&
           !(line->word_bits & model->number_bits) && !line->sentence;
}

static bool shares_a_name(const struct evidence *evidence) {
    const struct buffer *kept = &evidence->table->names.cells;
    const struct text *names = (const struct text *)kept->data;
    for (size_t i = 0; i < evidence->cut->row.count && i < 64; i++)
        for (size_t j = 0; j < kept->length / sizeof *names && j < 64; j++)
            if (names[j].length && text_equal(row_cell(&evidence->cut->row, i), names[j])) return true;
    return false;
}

bool may_head_matrix(const struct text_table *table, const struct cut *cut,
                     const struct surroundings *around) {
    bool is_apart = around->after_skipped ||
                    (around->after_blank && !around->had_gap && table->layout.separator == ALIGNED);
    return is_apart && around->rows && !around->is_declared && matrix_has_names(table, cut);
}

static bool heads_matrix(const struct evidence *evidence) {
    const struct profile *line = evidence->line;
    return evidence->is_followed && may_head_matrix(evidence->table, evidence->cut, evidence->around) &&
           matrix_has_row(line, evidence->model) && matrix_has_row(line, &evidence->around->below);
}

/* Another run's header, with other names, another order or other units. */
static bool is_other_header(const struct evidence *evidence) {
    const struct profile *line = evidence->line;
    const struct surroundings *around = evidence->around;
    if (line->numbers || !evidence->misplaced || line->has_failure) return false;
    if (around->after_header && line->units &&
        (evidence->table->units_text.length || line->units == line->words))
        return true;
    if (!around->rows || evidence->is_sentence) return false;
    if (evidence->is_followed && shares_a_name(evidence)) return true;
    /* Otherwise it needs the form of a row, and must stand apart or head a column of numbers each. */
    bool is_in_form =
        evidence->is_aligned ? !evidence->is_loose && evidence->misplaced > 1 : !evidence->is_oddly_spaced;
    bool is_apart = around->after_blank && !around->had_gap;
    if (!(around->below.number_bits & line->word_bits))
        return is_in_form && is_apart && !around->after_skipped && evidence->misplaced > 1 && !line->phrase;
    return is_in_form &&
           (is_apart || (evidence->is_aligned && evidence->is_word_for_number && evidence->misplaced > 2));
}

static struct ruling judge_without_numbers(const struct evidence *evidence) {
    const struct profile *line = evidence->line;
    if (evidence->is_prose || (line->spaced && line->phrase && evidence->misplaced && !line->has_failure))
        return rule(IS_NO_ROW, "it reads like prose, and has no number where the rows do");
    bool has_only_gaps = line->absent && !line->has_failure && !evidence->misplaced;
    if (evidence->is_aligned && ((evidence->is_out_of_line && !has_only_gaps) || profile_filled(line) < 2))
        return rule(IS_NO_ROW, "it has no number, and is not in line with the rows");
    if (evidence->is_word_for_number || (evidence->is_loose && evidence->misplaced))
        return rule(IS_NO_ROW, "it has only words where the rows have numbers");
    if (!evidence->misplaced || (line->has_failure && !evidence->is_aligned)) return rule(IS_ROW, NULL);
    bool may_head = evidence->misplaced > 1 || evidence->around->after_skipped;
    if (evidence->is_followed && !evidence->is_aligned && !(may_head && evidence->around->rows))
        return rule(IS_ROW, NULL);
    return rule(IS_IN_DOUBT, "it has words where the rows have numbers");
}

/* A long name pushes the cells beside it out of line. */
static bool overflows(const struct evidence *evidence) {
    const struct aligned_columns *columns = &evidence->table->columns;
    const struct span *names = columns->names.items, *model = columns->model.items;
    if (columns->model.count < 2) return false;
    bool is_flush_right = model->right == names->right && names->left > 1;
    return is_flush_right ? evidence->label.length > model->right
                          : evidence->label.length + 1 >= model[1].left - model->left;
}

/* For a line that starts with a word, as the rows do. */
static struct ruling judge_by_label(const struct evidence *evidence) {
    const struct surroundings *around = evidence->around;
    bool is_name_and_value = evidence->in_place == 1 && profile_filled(evidence->line) == 2;
    if (cell_names_a_footer(evidence->label) && around->rows && is_name_and_value)
        return rule(IS_IN_DOUBT, "it is named like a footer");
    bool leaves_line =
        evidence->is_out_of_line || (evidence->fit == FIT_COUNTED && around->rows &&
                                     evidence->table->header_words.has_wide_gap && evidence->is_aligned);
    bool is_unpadded = evidence->is_out_of_line && around->rows && !evidence->cut->has_wide_gap;
    if (leaves_line && !around->had_loose_row && (is_name_and_value || is_unpadded) && !overflows(evidence))
        return rule(IS_IN_DOUBT, "it is not in line with the rows above");
    if (evidence->fit == FIT_GAPPED && is_name_and_value && evidence->model->numbers > 1 &&
        !evidence->is_followed)
        return rule(IS_IN_DOUBT, "it has only a name and one number");
    bool is_set_apart = around->after_blank || (around->after_skipped && !evidence->is_followed &&
                                                evidence->is_aligned && !evidence->table->layout.is_wide);
    if (is_set_apart && around->rows && !around->had_gap &&
        (is_name_and_value || cell_names_a_statistic(evidence->label)))
        return rule(IS_IN_DOUBT, "it stands apart from the rows above");
    return rule(IS_ROW, NULL);
}

/* For a line that starts with a word, below rows that start with a number. A footer stands last or apart, and
 * leaves the rows' other columns of words empty. */
static bool is_among_rows(const struct evidence *evidence) {
    uint64_t words = evidence->model->word_bits;
    if (evidence->is_loose || evidence->is_oddly_spaced || evidence->around->after_skipped) return false;
    return evidence->is_followed ||
           (words && (evidence->line->word_bits & words) == words &&
            evidence->in_place > evidence->misplaced && !evidence->around->after_blank &&
            !cell_names_a_footer(evidence->label) && !cell_names_a_statistic(evidence->label));
}

static struct ruling judge_with_numbers(const struct evidence *evidence) {
    const struct profile *line = evidence->line;
    bool numbers_prevail = evidence->in_place > 1 && evidence->in_place > evidence->misplaced;
    if (evidence->is_sentence) {
        if (numbers_prevail && !evidence->is_word_for_number && !evidence->is_aligned && !line->spaced)
            return rule(IS_ROW, NULL);
        bool ends_in_row = !evidence->is_aligned && evidence->is_word_for_number &&
                           evidence->misplaced == 1 && !evidence->is_oddly_spaced &&
                           is_digit(evidence->label.data[evidence->label.length - 1]);
        if (ends_in_row) return rule(IS_IN_DOUBT, ROW_BEHIND_MESSAGE);
        bool is_log = evidence->is_aligned ? line->numbers <= line->words
                                           : evidence->is_oddly_spaced || evidence->misplaced;
        return rule(is_log || evidence->is_word_for_number ? IS_NO_ROW : IS_IN_DOUBT,
                    "it reads like \"name: value\", and the rows do not");
    }
    if (evidence->is_word_for_number) {
        if (evidence->is_aligned && evidence->misplaced > evidence->in_place)
            return rule(IS_NO_ROW, "it has more words than numbers where the rows have numbers");
        return rule(is_among_rows(evidence) ? IS_ROW : IS_IN_DOUBT,
                    "it starts with a word, and the rows with a number");
    }
    if (evidence->is_oddly_spaced && !numbers_prevail && !profile_starts_with_number(line))
        return rule(IS_IN_DOUBT, "it is spaced unlike the first row");
    if (evidence->is_loose && evidence->misplaced >= evidence->in_place + !evidence->is_out_of_line * 2)
        return rule(IS_NO_ROW, "it has words where the rows have numbers");
    if (evidence->is_loose && evidence->misplaced &&
        (evidence->is_out_of_line || evidence->misplaced > 1 || !numbers_prevail))
        return rule(IS_IN_DOUBT, "it has words where the rows have numbers");
    uint64_t inner_words = evidence->model->word_bits & ~(uint64_t)1;
    bool may_be_prose = __builtin_popcountll(inner_words) > 1 ||
                        isupper((unsigned char)*buffer_string(&evidence->table->model_label));
    if (evidence->is_loose && may_be_prose && line->number_bits & inner_words &&
        !(line->word_bits & inner_words))
        return rule(IS_IN_DOUBT, "it has numbers where the first row has words");
    if (evidence->is_aligned && !evidence->label.length && evidence->table->model_label.length &&
        evidence->around->after_skipped)
        return rule(IS_IN_DOUBT, "it has no name, which may stand in the line above");
    return line->starts_with_digit || !evidence->label.length ? rule(IS_ROW, NULL) : judge_by_label(evidence);
}

/* Profilers close a short row with a separator, and a run that failed ends in a message. */
static bool is_short_on_purpose(const struct evidence *evidence, struct text text) {
    const struct profile *line = evidence->line;
    if (line->count >= evidence->table->width || 2 * line->count < evidence->table->width ||
        evidence->cut->row.unended || evidence->is_prose || evidence->misplaced > 1 ||
        (line->phrase && !line->numbers) || text.length < 2)
        return false;
    char last = text.data[text.length - 1];
    if (last == evidence->table->layout.separator) return line->quoted && text.data[text.length - 2] == '"';
    struct text cell = row_cell(&evidence->cut->row, line->count - 1);
    bool is_for_number = line->count <= 64 && evidence->model->number_bits >> (line->count - 1) & 1;
    if (last == '"') return !cell_is_number(cell) && !evidence->misplaced;
    return is_for_number &&
           (cell_is_failure(cell) ||
            (memchr(cell.data, ' ', cell.length) && line->count > 2 && isalpha((unsigned char)cell.data[0])));
}

static struct ruling judge_delimited_misfit(const struct evidence *evidence, struct text text) {
    const struct profile *line = evidence->line, *model = evidence->model;
    if (line->count == 1) {
        bool may_be_cut = evidence->cut->row.unended && (!line->phrase || model->phrase);
        bool is_first_cell =
            profile_starts_with_number(model)
                ? line->numbers
                : may_be_cut || text_equal(evidence->label, buffer_text(&evidence->table->model_label));
        return rule(is_first_cell ? IS_RAGGED : IS_NO_ROW, "it has no separator");
    }
    if (line->lead && line->lead + 1 == line->width && line->width < line->count && line->phrase)
        return rule(IS_NO_ROW, "it is a title in a box");
    if (is_short_on_purpose(evidence, text)) return rule(IS_SHORT_ROW, NULL);
    bool is_like_row = evidence->in_place && !evidence->misplaced && !evidence->is_sentence;
    bool is_prose = evidence->is_prose || (line->spaced && !line->numbers && model->numbers) ||
                    line->labelled > model->labelled;
    return rule(is_prose && !is_like_row ? IS_NO_ROW : IS_RAGGED,
                "it reads like prose, and has another shape");
}

/* A number that fills its field touches the one before it, as in 2.5-100.5, or becomes stars. */
static bool has_joined_numbers(const struct evidence *evidence) {
    const struct profile *line = evidence->line;
    size_t joined = 0;
    for (size_t i = 0; i < line->count && i < 64; i++) {
        struct text cell = row_cell(&evidence->cut->row, i);
        size_t digits = 0, marks = 0, signs = 0;
        for (size_t j = 0; j < cell.length; j++) {
            digits += is_digit(cell.data[j]);
            marks += cell.data[j] == '.' || cell.data[j] == '*';
            signs += memchr("+-eEdD", cell.data[j], sizeof "+-eEdD" - 1) != NULL;
        }
        joined += line->word_bits >> i & 1 && digits && marks && digits + marks + signs == cell.length;
    }
    return joined && line->count < evidence->table->width && line->words - joined <= evidence->model->words &&
           (line->numbers || line->words == joined || evidence->cut->has_wide_gap);
}

static struct ruling judge_aligned_misfit(const struct evidence *evidence) {
    const struct profile *line = evidence->line, *model = evidence->model;
    const char *why = "it does not have the table's columns";
    bool is_in_line = evidence->cut->in_line > 1 && 2 * evidence->cut->in_line > model->numbers;
    if (!evidence->is_sentence && has_joined_numbers(evidence)) return rule(IS_RAGGED, NULL);
    if (!is_in_line && (evidence->is_sentence || !line->numbers)) return rule(IS_NO_ROW, why);
    if (is_in_line || line->words == line->units ||
        (evidence->in_place && !evidence->misplaced && 2 * line->numbers >= line->count))
        return rule(IS_RAGGED, NULL);
    bool has_most = evidence->in_place > 2 && 2 * (size_t)evidence->in_place > model->numbers;
    bool starts_like_row = profile_starts_with_number(line) && profile_starts_with_number(model) &&
                           evidence->in_place > 1 && line->numbers > line->words &&
                           !evidence->around->after_blank;
    if (evidence->cut->has_wide_gap && (has_most || starts_like_row))
        return rule(IS_IN_DOUBT, "it has numbers as the rows do, but not their columns");
    /* Its name may have several words. */
    size_t extra = line->count - model->count;
    bool ends_like_row =
        line->count > model->count && extra < 64 && line->number_bits == model->number_bits << extra;
    bool stands_first = !evidence->around->rows && evidence->cut->has_wide_gap;
    if (ends_like_row && (stands_first || !profile_starts_with_number(model)) &&
        !evidence->around->after_blank)
        return rule(IS_IN_DOUBT, "it ends as the rows do, but has more words");
    return rule(IS_NO_ROW, why);
}

struct ruling judge_line(const struct text_table *table, const struct clean_line *line, const struct cut *cut,
                         enum fit fit, const struct surroundings *around) {
    struct evidence evidence = gather(table, cut, fit, around);
    size_t comment = comment_length(line->text);
    if (fit && !comment && (is_other_header(&evidence) || heads_matrix(&evidence)))
        return rule(IS_OTHER_HEADER, NULL);
    if (fit && around->is_csv) return rule(IS_ROW, NULL);
    if (comment) {
        bool may_be_row = fit && evidence.in_place && !evidence.is_oddly_spaced && comment == 1 &&
                          !profile_starts_with_number(&table->model) && !evidence.is_out_of_line;
        if (!may_be_row) return rule(IS_NO_ROW, "it is a comment");
        return around->is_declared ? rule(IS_ROW, NULL) : rule(IS_IN_DOUBT, "it starts like a comment");
    }
    if (line_is_from_profiler(line->text)) return rule(IS_NO_ROW, "it is a profiler's message");
    if (line_starts_json(line->text) && !fit) return rule(IS_NO_ROW, "it is JSON");
    if (cut->split != SPLIT_ROW) return rule(IS_RAGGED, NULL);
    if (!fit)
        return evidence.is_aligned ? judge_aligned_misfit(&evidence)
                                   : judge_delimited_misfit(&evidence, line->text);
    if (fit == FIT_GAPPED && (profile_filled(&cut->profile) < 2 || !line->ended) && cut->profile.numbers &&
        cut->profile.width < table->model.width)
        return rule(IS_RAGGED, NULL);
    struct ruling ruling =
        evidence.in_place ? judge_with_numbers(&evidence) : judge_without_numbers(&evidence);
    return around->is_declared && ruling.judgement == IS_IN_DOUBT ? rule(IS_ROW, NULL) : ruling;
}
