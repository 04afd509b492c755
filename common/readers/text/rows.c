#include "common/readers/text/text_reader.h"

#include "common/readers/text/other_table.h"
#include "common/table/number.h"

#include <inttypes.h>

void text_reader_skip_line(struct text_reader *reader, const struct clean_line *line, const char *why) {
    struct progress *at = &reader->at;
    reader_remark(&reader->base, REMARK_SKIPPED, line->number, 1);
    reader_explain(&reader->base, line->number, "skipped", why);
    if (at->around.rows && !at->skipped_since_row++) at->first_skipped = line_place_of(line);
    at->around.after_skipped = true;
}

/* True for the lines that settings, or a lack of content, keep from being rows. */
static bool is_set_aside(struct text_reader *reader, const struct clean_line *line) {
    bool is_empty = line_is_empty(line->text);
    if (is_empty || line_is_ruled(line->text)) {
        struct surroundings *around = &reader->at.around;
        /* Some tables have a rule or a blank line below each row. */
        around->had_gap |= around->rows == 1 && (!is_empty || reader->at.first_row_after_blank);
        around->after_blank = true;
        reader->at.last_gap_was_empty = is_empty;
        if (!window_ends_near(&reader->cutter.splitter.window, line->next)) text_reader_needs_whole(reader);
        reader->titles.paragraph_has_ended |= is_empty;
        reader_explain(&reader->base, line->number, is_empty ? "blank" : "rule", "");
    } else if (titles_take_context(&reader->titles, &reader->contexts, line)) {
        reader_explain(&reader->base, line->number, "context", "it matches a context's pattern");
        reader->at.around.had_gap = true;
    } else if (patterns_match_line(&reader->skip, line)) {
        text_reader_skip_line(reader, line, "it matches skip");
        reader->at.around.after_skipped = false;
    } else {
        return false;
    }
    return true;
}

void text_reader_rewind(struct text_reader *reader) {
    const struct text_table *table = &reader->table;
    reader->at = (struct progress){.offset = table->first_line.offset,
                                   .line = table->first_line.number,
                                   .validity = reader->at.validity};
    reader->follower_is_open = false;
    reader->base.ready.count = 0;
    titles_clear(&reader->titles);
    uint64_t header = table->layout.header.number;
    long_log_rewind(&reader->log, UINT64_MAX);
    for (struct clean_line line = {0}; line.number + 1 < header;) {
        uint64_t first = line.number + 1, passed = long_log_pass_again(&reader->log, &line);
        if (passed) reader_remark(&reader->base, REMARK_SKIPPED, first, passed);
        if (!cutter_advance(&reader->cutter, &line)) break;
        if (line.number == table->layout.upper.number) {
            reader_remark(&reader->base, REMARK_SKIPPED, line.number, 1);
            reader_explain(&reader->base, line.number, "header", "its names span those below");
        } else if (!is_set_aside(reader, &line)) {
            text_reader_skip_line(reader, &line, "it stands above the header");
            titles_add_line(&reader->titles, &line);
        }
    }
    struct line_place own, earlier;
    titles_agree(&reader->titles, &reader->cutter, &own, &earlier);
    reader->at.around = (struct surroundings){0};
    if (header)
        reader_explain(&reader->base, header, "header",
                       reader->hints.start ? "it matches start"
                                           : "it has names, and the shape of the rows below");
}

/* A candidate goes on below such a doubt, to count the rows and to see every title. */
static enum table_step word_titles(struct text_reader *reader, struct line_place own,
                                   struct line_place earlier) {
    if (reader->purpose != FOR_CANDIDATE) reader->at.region = IN_REFUSED;
    struct text shown = quoted_line(line_at(&reader->cutter, own).text);
    return text_reader_doubt(reader, (struct doubt){.kind = WHICH_BLOCK, .line = own, .other = earlier},
                             "the title \"%.*s\" differs from that of line %" PRIu64, TEXT_ARGS(shown),
                             earlier.number);
}

static enum table_step take_header_again(struct text_reader *reader, const struct clean_line *line) {
    struct progress *at = &reader->at;
    reader_explain(&reader->base, line->number, "header", "it repeats the header");
    at->region = IN_TABLE;
    at->around = (struct surroundings){.after_header = true};
    at->finder_is_fed = false;
    long_log_end(&reader->log);
    at->blocks++;
    struct line_place own, earlier;
    return titles_agree(&reader->titles, &reader->cutter, &own, &earlier) ? TABLE_END
                                                                          : word_titles(reader, own, earlier);
}

static struct doubt doubt_of_line(const struct text_reader *reader, const struct clean_line *line,
                                  enum doubt_kind kind) {
    struct doubt doubt = {.kind = kind, .line = line_place_of(line)};
    if (reader->at.skipped_since_row) doubt.other = reader->at.first_skipped;
    return doubt;
}

static enum table_step word_ragged(struct text_reader *reader, const struct clean_line *line,
                                   const struct cut *cut) {
    struct table_reader *base = &reader->base;
    const struct text_table *table = &reader->table;
    size_t count = cut->profile.count;
    if (cut->split == SPLIT_OPEN_QUOTE)
        return reader_fault(base, line->number, "a row is cut, or has a quote that is never closed");
    if (cut->split == SPLIT_NUL) return reader_fault(base, line->number, "a line holds NUL bytes");
    if (cut->split == SPLIT_TOO_LONG)
        return reader_fault(base, line->number, "a line is longer than %d MiB", LONGEST_LINE_MIB);
    if (cut->split == SPLIT_TOO_WIDE)
        return reader_fault(base, line->number, "a row has more than %d fields", MOST_COLUMNS);
    if (cut->profile.lead < table->lead && count >= table->width)
        return reader_fault(base, line->number, "a ragged row has a value in front of the first column");
    if (table->layout.separator == ALIGNED && count == table->width) count = profile_filled(&cut->profile);
    if (!line->ended && count < table->width)
        return reader_fault(base, line->number, "a cut row has %zu field%s, and the header has %zu", count,
                            plural(count), table->width);
    bool may_be_log = table->layout.separator == ALIGNED || cut->profile.spaced || cut->profile.phrase;
    return text_reader_doubt(reader, doubt_of_line(reader, line, may_be_log ? WHETHER_ROW : WHETHER_BROKEN),
                             "a ragged row has %zu field%s, and the header has %zu", count, plural(count),
                             table->width);
}

static enum table_step word_doubt(struct text_reader *reader, const struct clean_line *line, bool fits,
                                  const char *why) {
    struct doubt doubt = doubt_of_line(reader, line, WHETHER_ROW);
    doubt.fits = fits;
    struct text shown = quoted_line(line->text);
    return text_reader_doubt(reader, doubt, "\"%.*s\" may be a row, but %s", TEXT_ARGS(shown), why);
}

static void narrow_to_columns(struct text_reader *reader, struct table_row *row) {
    const struct text_table *table = &reader->table;
    if (row->count < table->width) {
        struct text *cells = reader->cutter.splitter.space->cells, empty = {row_cell(row, 0).data, 0};
        for (size_t i = 0; i < table->width; i++) cells[i] = i < row->count ? row_cell(row, i) : empty;
        row->cells = cells;
    }
    if (row->cells)
        row->cells += table->lead;
    else
        row->starts += table->lead;
    row->count = table->width - table->lead;
    if (reader->commas.converts) decimal_commas_convert(&reader->commas, row);
}

static enum table_step give_row(struct text_reader *reader, const struct clean_line *line,
                                const struct cut *cut, enum fit fit, struct table_row *row) {
    struct table_reader *base = &reader->base;
    struct progress *at = &reader->at;
    struct surroundings *around = &at->around;
    base->line = line->number;
    at->offset = cut->next;
    at->line = line->number + cut->row.lines;
    struct text label = row_cell(row, 0);
    bool is_last = window_ends_near(&reader->cutter.splitter.window, at->offset);
    bool is_only_nameless = !label.length && reader->table.model_label.length && !at->had_nameless_row;
    if (row->total_label)
        reader_remark(base, REMARK_TOTAL, line->number, 1);
    else if (around->rows &&
             (cell_names_a_total(label) || (is_last && (is_only_nameless || cell_names_a_statistic(label)))))
        reader_remark(base, REMARK_MAYBE_TOTAL, line->number, 1);
    at->had_nameless_row |= !label.length;
    if (at->skipped_since_row)
        reader_remark(base, REMARK_BETWEEN_ROWS, at->first_skipped.number, at->skipped_since_row);
    if (row->unended) reader_remark(base, REMARK_UNENDED, line->number, 1);
    at->skipped_since_row = 0;
    at->has_subtitle |= around->rows && around->after_blank && reader->titles.current.count == 1 &&
                        !reader->titles.paragraph_has_ended;
    if (!around->rows) at->first_row_after_blank = around->after_blank && at->last_gap_was_empty;
    if (cut->next > reader->end) text_reader_needs_whole(reader);
    at->finder_is_fed = false;
    if (!around->rows) at->subtitle = titles_nearest(&reader->titles);
    titles_pass_row(&reader->titles);
    long_log_end(&reader->log);
    *around = (struct surroundings){.had_gap = around->rows && around->after_blank,

                                    .had_loose_row =
                                        around->had_loose_row || (fit != FIT_PLACED && fit != FIT_GAPPED),
                                    .rows = around->rows + 1};
    text_reader_allow_plain_rows(reader);
    return TABLE_ROW;
}

/* The next line with content; empty at the end. This moves the window. */
static struct clean_line line_below(struct text_reader *reader, const struct clean_line *from,
                                    uint64_t next) {
    struct clean_line line = line_before(next, from->number + 1);
    if (cutter_advance_to_content(&reader->cutter, &line)) return line;
    return (struct clean_line){.text = text_of(""), .labelled = text_of("")};
}

/* A title such as "threads 4" may have the shape of a row. The line stays valid. */
static bool is_title(struct text_reader *reader, struct clean_line *line) {
    if (!titles_start_alike(&reader->titles, line->text)) return false;
    bool is_above_header =
        same_words(line_below(reader, line, line->next).text, buffer_text(&reader->table.header_text));
    cutter_reload(&reader->cutter, line);
    return is_above_header;
}

/* Under one header, a block starts where the first row's first cell comes again below another title. Rows
 * that all start alike, or each have a log line, are no blocks. This moves the window. */
static bool starts_other_block(struct text_reader *reader, const struct cut *cut) {
    const struct text_table *table = &reader->table;
    struct text label = buffer_text(&table->model_label);
    if (!text_equal(row_cell(&cut->row, table->lead), label)) return false;
    uint64_t title = text_id(line_at(&reader->cutter, reader->titles.current.places[0]).text);
    if (title == text_id(line_at(&reader->cutter, reader->at.subtitle).text)) return false;
    struct clean_line second = line_at(&reader->cutter, table->layout.model);
    struct cut its;
    return cutter_advance(&reader->cutter, &second) &&
           text_table_cut(table, &reader->cutter, &second, &its) &&
           its.profile.number_bits == table->model.number_bits &&
           !text_equal(row_cell(&its.row, table->lead), label);
}

/* Judges the line by what is at hand, and looks further only where that does not make it a row or a log. */
static struct ruling rule_on(struct text_reader *reader, struct clean_line *line, struct cut *cut,
                             enum fit fit) {
    const struct text_table *table = &reader->table;
    if (is_plain_row(table, cut, fit)) return (struct ruling){.judgement = IS_ROW};
    struct surroundings around = reader->at.around;
    around.is_declared = reader->separator;
    around.is_csv = reader->at.validity == VALID_CSV;
    struct ruling ruling = judge_line(table, line, cut, fit, &around);
    bool has_numbers = cut->profile.number_bits & table->model.number_bits || !table->model.numbers;
    if (ruling.judgement == IS_ROW ? has_numbers && !may_head_matrix(table, cut, &around)
                                   : !fit && (ruling.judgement != IS_RAGGED || cut->profile.numbers))
        return ruling;
    struct clean_line next = line_below(reader, line, cut->next);
    struct cut next_cut = {0};
    bool below_fits = next.number && text_table_cut(table, &reader->cutter, &next, &next_cut);
    struct profile below = next_cut.profile;
    if (below_fits) around.below = below;
    cutter_reload(&reader->cutter, line);
    text_table_cut(table, &reader->cutter, line, cut);
    if (!fit && cut->profile.count > 1 && below.count == cut->profile.count && !below_fits &&
        (below.numbers || below.units))
        return (struct ruling){IS_NO_ROW, "it is the header of another table"};
    ruling = judge_line(table, line, cut, fit, &around);
    if (!fit || ruling.judgement == IS_ROW || ruling.judgement == IS_OTHER_HEADER || around.is_csv)
        return ruling;
    if (text_reader_is_csv(reader)) ruling.judgement = IS_ROW;
    cutter_reload(&reader->cutter, line);
    text_table_cut(table, &reader->cutter, line, cut);
    return ruling;
}

/* Returns TABLE_END for a line that gives neither a row nor a fault. */
static enum table_step read_content(struct text_reader *reader, struct clean_line *line,
                                    struct table_row *row) {
    const struct text_table *table = &reader->table;
    struct progress *at = &reader->at;
    struct cut cut;
    enum fit fit = text_table_cut(table, &reader->cutter, line, &cut);
    struct ruling ruling = rule_on(reader, line, &cut, fit);
    struct layout other = {
        .header = line_place_of(line), .count = cut.profile.count, .after_blank = at->around.after_blank};
    if (ruling.judgement == IS_OTHER_HEADER) return other_table_enter(reader, &other, line);
    bool is_row = ruling.judgement == IS_ROW || ruling.judgement == IS_SHORT_ROW;
    if (!is_row || (at->finder_is_fed && at->around.after_skipped)) {
        if (other_table_starts(reader, line, fit, &other)) return other_table_enter(reader, &other, line);
        cutter_reload(&reader->cutter, line);
        if (ruling.judgement != IS_NO_ROW) text_table_cut(table, &reader->cutter, line, &cut);
    }
    if (ruling.judgement == IS_NO_ROW) {
        if (!at->around.after_blank && !comment_length(line->text) &&
            text_table_ends_line(table, &reader->cutter, line->text))
            return word_doubt(reader, line, false, ROW_BEHIND_MESSAGE);
        text_reader_skip_line(reader, line, ruling.why);
        titles_add_line(&reader->titles, line);
        return TABLE_END;
    }
    if (ruling.judgement == IS_RAGGED) return word_ragged(reader, line, &cut);
    if (is_row && reader->titles.current.count && at->around.rows && at->subtitle.number) {
        if (starts_other_block(reader, &cut)) {
            struct line_place title = reader->titles.current.places[0];
            /* The line is read again, now without its title. */
            titles_pass_row(&reader->titles);
            at->offset = line->offset;
            at->line = line->number;
            return word_titles(reader, title, at->subtitle);
        }
        cutter_reload(&reader->cutter, line);
        text_table_cut(table, &reader->cutter, line, &cut);
    }
    *row = cut.row;
    if (fit || is_row) narrow_to_columns(reader, row);
    bool is_last = at->last_was_total || window_ends_near(&reader->cutter.splitter.window, cut.next);
    row->total_label = fit ? text_reader_total_label(reader, row, line->number, is_last) : 0;
    at->last_was_total = row->total_label;
    if (!is_row && !row->total_label) return word_doubt(reader, line, fit, ruling.why);
    if (ruling.judgement == IS_SHORT_ROW) reader_remark(&reader->base, REMARK_SHORT_ROWS, line->number, 1);
    return give_row(reader, line, &cut, fit, row);
}

static enum table_step read_line(struct text_reader *reader, struct clean_line *line, struct table_row *row) {
    const struct text_table *table = &reader->table;
    struct progress *at = &reader->at;
    struct layout ignored;
    if (same_words(line->text, buffer_text(&table->header_text))) return take_header_again(reader, line);
    if (at->region != IN_REFUSED && patterns_match_line(&reader->stop, line)) at->region = PAST_STOP;
    if (is_set_aside(reader, line)) {
        if (line_is_empty(line->text) || line_is_ruled(line->text)) other_table_feed(reader, line, &ignored);
        return TABLE_END;
    }
    bool is_units = same_words(line->text, buffer_text(&table->units_text));
    if (is_units || same_words(line->text, buffer_text(&table->upper_text))) {
        reader_remark(&reader->base, REMARK_SKIPPED, line->number, 1);
        reader_explain(&reader->base, line->number, is_units ? "units" : "header",
                       "it belongs to the header");
        at->around.after_header = false;
        return TABLE_END;
    }
    if (patterns_match_line(&reader->start, line)) {
        at->region = IN_REFUSED;
        return text_reader_doubt(reader, (struct doubt){.kind = WHICH_TABLE, .line = line_place_of(line)},
                                 "a second table, with other columns, matches start too");
    }
    if (at->region == IN_TABLE && at->around.rows && is_title(reader, line)) {
        text_reader_skip_line(reader, line, "it is the title of the next block");
        titles_add_line(&reader->titles, line);
        return TABLE_END;
    }
    return at->region == IN_TABLE ? read_content(reader, line, row) : other_table_pass_line(reader, line);
}

/* Moves `line` on over the lines of a long log that need no judging. */
static void pass_log(struct text_reader *reader, struct clean_line *line) {
    const struct text_table *table = &reader->table;
    struct progress *at = &reader->at;
    if (reader->heeds_numbers || at->region != IN_TABLE || !table->model.numbers) return;
    struct row_size row = {0};
    if (table->layout.separator == ALIGNED || table->width == 1)
        row = (struct row_size){.cells = table->width, .numbers = table->model.numbers};
    uint64_t first = line->number + 1;
    uint64_t passed = long_log_pass(&reader->log, &reader->cutter.splitter.window, line, reader->end, row);
    if (!passed) return;
    reader_remark(&reader->base, REMARK_SKIPPED, first, passed);
    if (at->around.rows) at->skipped_since_row += passed;
    if (at->finder_is_fed) finder_pass(reader->finder, passed);
}

enum table_step text_reader_judge_next(struct text_reader *reader, struct table_row *row) {
    struct progress *at = &reader->at;
    struct window *window = &reader->cutter.splitter.window;
    at->plain_until = 0;
    if (window->at_end && at->offset == window->start + window->length && !window->failure) return TABLE_END;
    for (enum table_step step = TABLE_END;;) {
        struct clean_line line = line_before(at->offset, at->line);
        pass_log(reader, &line);
        bool has_line = at->offset < reader->end && cutter_advance(&reader->cutter, &line);
        if (has_line) {
            at->offset = line.next;
            at->line = line.number + 1;
            step = read_line(reader, &line, row);
        }
        if (window->failure) {
            step = reader_failure(&reader->base, window->failure);
            window_open(window, source_of(text_of("")));
        }
        if (step == TABLE_FAULT) long_log_end(&reader->log);
        if (step != TABLE_END || !has_line) return step;
    }
}
