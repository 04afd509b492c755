/* Pairs lines whose cells stand between blanks with the names above them. */
#include "common/readers/text/finder_state.h"

#include "common/table/number.h"

#include <ctype.h>

static bool reads_like_prose(const struct words *words) {
    struct text first = words->spans.items[0].text, second = words->spans.items[1].text;
    if (words->has_wide_gap || !first.length || !second.length) return false;
    static const char *const verbs[] = {"starting", "running", "warming",  "using",   "loading",  "reading",
                                        "writing",  "done",    "finished", "started", "completed"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (text_is(first, verbs[i]) || text_is(second, verbs[i])) return true;
    return isupper((unsigned char)first.data[0]) && islower((unsigned char)second.data[0]);
}

static void add_heading(struct finder *finder, const struct clean_line *line, const struct words *words) {
    size_t units = 0;
    bool has_failure = false;
    for (const struct span *word = words->spans.items; word < words->spans.items + words->spans.count;
         word++) {
        units += cell_is_unit(word->text) || (word->text.length && strchr("([", word->text.data[0]));
        has_failure |= word > words->spans.items && cell_is_missing(word->text);
        has_failure |= word->text.length && word->text.data[0] < 'a' && cell_is_failure(word->text);
    }
    struct heading *headings = finder->headings;
    size_t count = words->spans.count;
    bool is_units = units == count || (2 * units > count && headings->word_count == count);
    if (finder->heading_count && headings->content + 1 == finder->content && is_units) {
        headings->units = line_place_of(line);
        headings->last_content = finder->content;
        return;
    }
    if (words->spans.count < 2 || !finder_hints_allow(&finder->hints, line)) return;
    struct text first = words->spans.items->text, all = text_trim(line->text);
    bool is_marked = first.length && strchr("[|", first.data[0]) &&
                     memchr(all.data, first.data[0] == '[' ? '=' : '|', all.length);
    bool has_stop = strchr(".!", all.data[all.length - 1]) &&
                    (all.data[all.length - 2] == '.' || reads_like_prose(words));
    bool is_sentence =
        is_date_or_time(first) || is_marked || has_stop || words->has_colon || words->has_equals;
    is_sentence &= !finder->hints.start;
    if ((is_sentence && !words->has_wide_gap) ||
        (has_failure && finder->heading_count && !finder->hints.start))
        return;
    struct heading heading = {.place = line_place_of(line),
                              .content = finder->content,
                              .last_content = finder->content,
                              .word_count = count,
                              .has_wide_gap = words->has_wide_gap,
                              .after_blank = finder->after_blank,
                              .is_prose = is_sentence || (reads_like_prose(words) && !is_told(finder)),
                              .is_sentence = is_sentence,
                              .has_colon = words->has_colon,
                              .is_comment = comment_length(line->text)};
    /* Log lines between a header and its rows must not push it out. */
    size_t leaving = MOST_HEADINGS - 1;
    for (size_t i = 0; i < finder->heading_count && finder->heading_count == MOST_HEADINGS; i++)
        if (headings[i].is_prose) leaving = i;
    heading.text = headings[leaving].text;
    heading.rule_text = headings[leaving].rule_text;
    heading.text.length = 0;
    buffer_append(&heading.text, line->text.data, line->text.length);
    memmove(headings + 1, headings, leaving * sizeof *headings);
    headings[0] = heading;
    finder->heading_count += finder->heading_count < MOST_HEADINGS;
}

/* How well a heading explains the row; 0 for not at all. Leaves the cells in the cutter. */
static int pairing(struct finder *finder, const struct heading *heading, const struct words *row,
                   bool *is_wide) {
    uint64_t distance = finder->content - heading->last_content;
    if (!is_told(finder) && distance > (heading->is_prose ? 2 : FAR)) return 0;
    struct text text = buffer_text(&heading->text);
    words_split(&finder->header_words, text, comment_length(text));
    /* Two words are often a setting and its value, and some later setting is in line with them. */
    if (finder->header_words.spans.count == 2 &&
        distance > (memchr(text.data, '\t', text.length) ? 1 : NEAR) && !is_told(finder))
        return 0;
    if (heading->rule.number) words_split(&finder->rule_words, buffer_text(&heading->rule_text), 0);
    struct spans *cells = &finder->cutter->spans;
    enum fit fit = aligned_find_columns(&finder->columns, &finder->header_words,
                                        heading->rule.number ? &finder->rule_words : NULL, row, cells);
    if (fit == FIT_NONE) return 0;
    size_t numbers = 0, filled = 0;
    for (const struct span *cell = cells->items; cell < cells->items + cells->count; cell++) {
        filled += cell->text.length > 0;
        numbers += cell->text.length && (cell_is_number(cell->text) || cell_is_missing(cell->text));
    }
    *is_wide =
        (fit == FIT_PLACED || fit == FIT_GAPPED) && (row->has_wide_gap || finder->header_words.has_wide_gap);
    bool is_sparse = 2 * filled < cells->count && !finder->hints.start;
    if (!numbers || filled < 2 || (fit == FIT_GAPPED && (!*is_wide || is_sparse))) return 0;
    if (row->has_colon && numbers < 2 && !finder->hints.start) return 0;
    bool is_table = *is_wide && numbers > 1 && cells->count > 2 && !(heading->has_colon && row->has_colon);
    if (heading->is_sentence) return is_table && distance == 1 ? 5 : 0;
    if (*is_wide) return heading->is_prose ? 2 : 4;
    if (row->has_colon && 2 * numbers < filled) return 0;
    /* A sentence may have as many words as the row. It is no header if padded names stand nearer. */
    if (row->has_wide_gap && !heading->has_wide_gap && finder->headings->has_wide_gap && !finder->hints.start)
        return 0;
    bool both_have_gaps = row->has_wide_gap && finder->header_words.has_wide_gap;
    if (!is_told(finder) && (distance > NEAR || (2 * (numbers + (filled > 2)) < filled && !both_have_gaps)))
        return 0;
    return heading->is_prose ? 1 : both_have_gaps ? 4 : 3;
}

/* Words and numbers between blanks are everywhere. Unless the numbers prevail or the cells are in line, it
 * takes a second row, with another label. */
static bool is_convincing(struct finder *finder, const struct heading *heading, const struct words *row,
                          const struct layout *layout) {
    const struct spans *cells = &finder->cutter->spans;
    if (layout->is_wide || is_told(finder) || (2 * row->numbers > cells->count && !heading->is_prose))
        return true;
    struct text label = cells->items[0].text;
    bool is_second = finder->weak_header == layout->header.number;
    if (is_second && !text_equal(label, buffer_text(&finder->weak_label)) &&
        (!heading->is_prose || 2 * row->numbers > cells->count))
        return true;
    /* Fortran pads the numbers in a sentence. A table with padded rows pads its header too. */
    bool is_padded_sentence =
        row->has_wide_gap && !finder->header_words.has_wide_gap && 2 * row->numbers < cells->count;
    if (is_padded_sentence) return false;
    if (finder->weak_header != layout->header.number && !heading->is_prose) finder->weak = *layout;
    finder->weak_header = layout->header.number;
    finder->weak_label.length = 0;
    buffer_append(&finder->weak_label, label.data, label.length);
    return false;
}

static bool pair_aligned(struct finder *finder, const struct clean_line *line, const struct words *row,
                         struct layout *layout) {
    const struct heading *best = NULL, *rival = NULL;
    int best_score = 0;
    bool is_wide = false;
    for (const struct heading *heading = finder->headings; heading < finder->headings + finder->heading_count;
         heading++) {
        int score = pairing(finder, heading, row, &is_wide);
        bool is_tied = best && score == best_score && score > 2 &&
                       heading->last_content + 1 == best->content && !best->after_blank &&
                       !best->is_comment && !heading->is_comment && !rival;
        if (score > best_score || is_tied) {
            rival = is_tied ? best : NULL;
            best = heading;
            best_score = score;
        }
    }
    if (!best) return false;
    pairing(finder, best, row, &is_wide);
    *layout = (struct layout){.separator = ALIGNED,
                              .header = best->place,
                              .units = best->units,
                              .rule = best->rule,
                              .model = line_place_of(line),
                              .rival = rival ? rival->place : (struct line_place){0},
                              .count = finder->cutter->spans.count,
                              .is_wide = is_wide,
                              .after_blank = best->after_blank,
                              .is_comment = best->is_comment};
    if (!is_convincing(finder, best, row, layout)) return false;
    if (!is_wide && finder->weak.header.number == layout->header.number) *layout = finder->weak;
    return true;
}

static size_t end_of_text(struct text line) {
    struct text text = text_trim(line);
    return (size_t)(text.data - line.data) + text.length;
}

/* A rank's label pushes a row out of line with its header. If the row is in line only with it, it is a cell.
 */
static bool pair_with_label(struct finder *finder, const struct clean_line *line, struct layout *layout) {
    if (!line_has_label(line) || !finder->heading_count ||
        end_of_text(line->labelled) != end_of_text(buffer_text(&finder->headings->text)))
        return false;
    struct words *words = &finder->cutter->words;
    struct layout weak = finder->weak;
    words_split(words, line->labelled, 0);
    if (pair_aligned(finder, line, words, layout) && layout->is_wide) return layout->keeps_label = true;
    finder->weak = weak;
    words_split(words, line->text, 0);
    return false;
}

static void feed_lone_cell(struct finder *finder, const struct clean_line *line, const struct words *words) {
    struct text text = text_trim(line->text);
    bool is_cell = words->spans.count == 1 || (words->spans.count == 2 && !words->has_wide_gap);
    if (!is_cell || (comment_length(text) && !finder->hints.start)) return;
    struct text unquoted = words->spans.count == 1 ? words->spans.items->text : text;
    if (memchr(unquoted.data, unquoted.length == text.length ? ',' : '"', unquoted.length)) return;
    bool is_value = cell_is_number(unquoted);
    bool is_first_value = finder->lone_name.number && !finder->one_column.separator &&
                          (finder->lone_content + 1 == finder->content || is_told(finder));
    finder->lone_words += words->spans.count == 1;
    if (is_value && is_first_value) {
        finder->one_column = (struct layout){
            .separator = ',', .header = finder->lone_name, .model = line_place_of(line), .count = 1};
    } else if (is_value && finder->hints.column_count == 1) {
        finder_add_to_run(finder, line, ',', &(struct profile){.count = 1, .width = 1, .numbers = 1});
    } else if (!words->numbers && !words->has_colon && finder_hints_allow(&finder->hints, line) &&
               !cell_is_missing(text) && !cell_is_failure(text)) {
        finder->lone_name = line_place_of(line);
        finder->lone_content = finder->content;
    }
}

bool finder_feed_aligned(struct finder *finder, const struct clean_line *line, bool is_delimited,
                         struct layout *layout) {
    struct words *words = &finder->cutter->words;
    size_t comment = comment_length(line->text);
    words_split(words, line->text, comment);
    size_t count = words->spans.count;
    if (!count) return false;
    if (count <= 2) feed_lone_cell(finder, line, words);
    if (finder->hints.separator && finder->hints.separator != ALIGNED) return false;
    if ((!words->numbers && !is_delimited) ||
        (finder->hints.start && finder_hints_allow(&finder->hints, line))) {
        add_heading(finder, line, words);
        return false;
    }
    bool may_be_row = words->has_wide_gap || 2 * words->numbers + 2 > count || finder->hints.start;
    bool has_separators = is_delimited && (memmem(line->text.data, line->text.length, ", ", 2) ||
                                           memchr(line->text.data, '|', line->text.length));
    if (comment || has_separators || count < 2 || !words->numbers || words->has_equals || !may_be_row)
        return false;
    bool is_paired = pair_with_label(finder, line, layout) || pair_aligned(finder, line, words, layout);
    if (is_delimited && !is_paired) return false;
    if (!is_paired) {
        aligned_columns_of_row(&finder->columns, words, finder->hints.column_count);
        spans_copy(&finder->cutter->spans, &finder->columns.names);
    }
    struct table_row row = spans_as_row(&finder->cutter->spans, finder->cutter->splitter.space->cells);
    struct profile profile = profile_of(&row, line->text, ALIGNED);
    if (is_paired && profile.numbers + 1 >= profile.count && profile.numbers > 1)
        finder_note_rows_above(finder, &profile, layout);
    if (!is_paired && profile.numbers >= profile.words && !words->has_colon)
        finder_add_to_run(finder, line, ALIGNED, &profile);
    return is_paired;
}
