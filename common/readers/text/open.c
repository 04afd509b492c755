#include "common/readers/text/text_reader.h"

#include "common/readers/advice.h"
#include "common/readers/piece.h"
#include "common/readers/text/matrix.h"
#include "common/table/number.h"

#include <inttypes.h>

enum { LINES_THAT_SHOW_PIECES = 128, BINARY_PROBE = 1024 };

static void close_reader(struct table_reader *base) {
    struct text_reader *reader = (struct text_reader *)base;
    patterns_free(&reader->start);
    patterns_free(&reader->stop);
    patterns_free(&reader->skip);
    patterns_free(&reader->contexts);
    cutter_free(&reader->cutter);
    titles_clear(&reader->titles);
    text_reader_drop_offers(reader);
    if (reader->follower) table_reader_close(&reader->follower->base);
}

static int take_separator(struct text_reader *reader, struct error *err) {
    const char *typed = reader->base.setup->reading->layout_separator;
    if (!is_set(typed)) return 0;
    if (same(typed, "tab") || same(typed, "\\t"))
        reader->separator = '\t';
    else if (same(typed, "spaces"))
        reader->separator = ALIGNED;
    else if (!typed[1] && !strchr("\"\r\n", *typed) && (unsigned char)*typed < 0x80)
        reader->separator = *typed;
    else
        return error_mistake(err, "%s: expected one character, tab or spaces, and found \"%s\"",
                             reader->base.setup->is_point ? "layout.separator" : "--separator", typed);
    return 0;
}

static int take_settings(struct text_reader *reader, struct error *err) {
    const struct reading *reading = reader->base.setup->reading;
    struct arena *arena = reader->arena;
    bool is_point = reader->base.setup->is_point;
    for (size_t i = 0; i < reading->metrics.count; i++)
        if (strings_find(reading->compute_names, reading->metrics.items[i]) < 0)
            strings_add(arena, &reader->expected, reading->metrics.items[i]);
    strings_add_all(arena, &reader->expected, reading->reduce_names);
    if (is_set(reading->layout_start) &&
        patterns_add(arena, &reader->start, is_point ? "layout.start" : "--start", reading->layout_start, 0,
                     err) < 0)
        return -1;
    if (is_set(reading->layout_stop) &&
        patterns_add(arena, &reader->stop, is_point ? "layout.stop" : "--stop", reading->layout_stop, 0,
                     err) < 0)
        return -1;
    if (patterns_add_tests(arena, &reader->skip, is_point ? "layout.skip" : "--skip", reading->layout_skip,
                           err) < 0 ||
        patterns_add_named(arena, &reader->contexts, "context", reading->context_names,
                           reading->context_patterns, err) < 0)
        return -1;
    reader->heeds_numbers = reader->start.count || reader->stop.count || reader->skip.count ||
                            reader->contexts.count || reader->base.setup->explainer.tell;
    if (take_separator(reader, err) < 0) return -1;
    /* Between other separators, any sentence may be a row. */
    reader->heeds_numbers |= !strchr(",;|\t ", reader->separator);
    return 0;
}

struct table_reader *text_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err) {
    static const struct reader_kind kind = {
        .open = text_reader_open, .next = text_reader_next, .close = close_reader};
    struct text_reader *reader = ARENA_NEW(arena, struct text_reader, 1);
    reader->base = reader_base(&kind, setup);
    reader->arena = reader->known_start.arena = reader->totals.arena = reader->commas.is_decimal.arena =
        arena;
    reader->block = ARENA_NEW(arena, struct line_block, 1);
    reader->log.stretches.arena = arena;
    cutter_init(arena, &reader->cutter);
    text_table_init(arena, &reader->table);
    reader->finder = finder_new(arena, &reader->cutter);
    if (take_settings(reader, err) == 0) return &reader->base;
    close_reader(&reader->base);
    return NULL;
}

struct text_reader *text_reader_beside(struct arena *arena, const struct text_reader *parent,
                                       const struct reading *reading, struct reader_setup *setup,
                                       enum purpose purpose) {
    struct buffer buffer = {.arena = arena};
    struct error err = {0};
    *setup = (struct reader_setup){.reading = reading,
                                   .is_point = true,
                                   .among_logs = parent->base.setup->among_logs,
                                   .notes = {.fault = buffer, .formula_fault = buffer}};
    struct text_reader *reader = (struct text_reader *)text_reader_new(arena, setup, &err);
    error_clear(&err);
    if (!reader) return NULL;
    reader->purpose = purpose;
    reader->looks_past_json = true;
    return reader;
}

static const char *refuse_bytes(struct text head) {
    if (head.length > BINARY_PROBE) head.length = BINARY_PROBE;
    struct text marked = head;
    bool alternates = head.length >= 4 && !head.data[0] == !head.data[2] && !head.data[1] == !head.data[3] &&
                      !head.data[0] != !head.data[1];
    if (alternates || text_skip(&marked, "\xff\xfe") || text_skip(&marked, "\xfe\xff"))
        return "it is UTF-16 text; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8";
    const char *zero = memchr(head.data, 0, head.length);
    bool starts_as_text =
        zero && zero - head.data > 16 && memchr(head.data, '\n', (size_t)(zero - head.data));
    return zero && !starts_as_text ? "it is a binary file, not a table in text" : NULL;
}

/* What a search has met on its way. */
struct search {
    bool has_content, has_digit, has_long_line;
    enum json_sighting json;
    bool has_prose; /* lines above the header that are no comments */
};

bool text_reader_advance_search(struct text_reader *reader, struct clean_line *line) {
    struct window *window = &reader->cutter.splitter.window;
    if (!reader->heeds_numbers && finder_needs_no_logs(reader->finder))
        finder_pass(reader->finder,
                    long_log_pass(&reader->log, window, line, UINT64_MAX, (struct row_size){0}));
    return cutter_advance(&reader->cutter, line);
}

/* The first block may have shown itself less clearly than a later one. */
static void move_to_first_header(struct text_reader *reader) {
    struct layout *layout = &reader->table.layout;
    struct buffer *header = &reader->table.header_text;
    struct text text = line_at(&reader->cutter, layout->header).text;
    header->length = 0;
    buffer_append(header, text.data, text.length);
    for (struct clean_line line = {0}; line.number + 1 < layout->header.number;) {
        long_log_pass_again(&reader->log, &line);
        if (!cutter_advance(&reader->cutter, &line)) break;
        if (!text_equal(line.text, buffer_text(header))) continue;
        layout->header = (struct line_place){line.offset, line.number};
        layout->rows_above.number = 0;
        long_log_rewind(&reader->log, line.offset);
    }
    if (layout->rival.number && same_words(line_at(&reader->cutter, layout->rival).text, buffer_text(header)))
        layout->rival.number = 0;
}

static bool search_table(struct text_reader *reader, struct search *search) {
    struct layout *layout = &reader->table.layout;
    finder_start(reader->finder, reader->hints);
    uint64_t first_prose = 0;
    bool is_found = false;
    long_log_rewind(&reader->log, 0);
    for (struct clean_line line = {0}; !is_found && text_reader_advance_search(reader, &line);) {
        if (!reader->start.count && !reader->separator &&
            line_starts_json(search->has_content ? line.text : text_trim(line.text))) {
            search->json = search->has_content || reader->looks_past_json ? JSON_AMONG_LOGS : JSON_FIRST;
            if (search->json == JSON_FIRST) return false;
        }
        if (line.number > LINES_THAT_SHOW_PIECES && text_reader_needs_whole(reader)) return false;
        search->has_long_line = line.too_long;
        if (line.too_long) return false;
        bool has_content = !line_is_empty(line.text);
        search->has_content |= has_content;
        for (size_t i = 0; !search->has_digit && i < line.text.length; i++)
            search->has_digit = is_digit(line.text.data[i]);
        if (!first_prose && has_content && !comment_length(line.text) && !line_is_from_profiler(line.text))
            first_prose = line.number;
        if (patterns_match_line(&reader->skip, &line)) continue;
        is_found = finder_feed(reader->finder, &line, layout);
        if (finder_has_seen_enough(reader->finder)) break;
    }
    is_found = is_found || (finder_conclude(reader->finder, layout) &&
                            !(search->json && !(layout->header.number && layout->model.number)));
    /* Below the header, the table has a say in what is a sentence. */
    long_log_rewind(&reader->log, layout->header.offset);
    if (is_found && (layout->header.number > 1 || layout->rival.number)) move_to_first_header(reader);
    search->has_prose = is_found && first_prose < layout->header.number;
    return is_found;
}

static bool refuse_source(struct text_reader *reader, const struct search *search) {
    struct table_reader *base = &reader->base;
    struct table_row row;
    reader->json = search->json;
    if (search->has_long_line)
        reader_fault(base, 0, "it has a line longer than %d MiB", LONGEST_LINE_MIB);
    else if (!search->has_content)
        reader_fault(base, 0, "it is empty");
    else if (split_record(&reader->cutter.splitter, 0, ',', &row) == SPLIT_TOO_WIDE)
        reader_fault(base, 0, "it has more than %d columns", MOST_COLUMNS);
    else if (reader->start.count)
        reader_doubt(base, 0, "no table starts with a line that matches \"%s\"",
                     base->setup->reading->layout_start);
    else
        reader_doubt(
            base, 0,
            "no table was found in it. If it has one, give a pattern for its header line, as in %s%s",
            advise_layout(base->setup, "start", "^size +time").text,
            base->setup->is_point ? ". To take single numbers, write extract = { time = \"^Time: +([^ ]+)\" }"
                                  : "");
    /* No setting finds a result in output that has no number. */
    base->setup->notes.needs_setting &= search->has_digit;
    return false;
}

static bool find_table(struct text_reader *reader, struct search *search) {
    reader->hints = (struct finder_hints){.start = reader->start.count ? &reader->start : NULL,
                                          .expected = reader->expected,
                                          .separator = reader->separator,
                                          .column_count = reader->base.setup->reading->layout_columns.count,
                                          .among_logs = reader->base.setup->among_logs};
    if (search_table(reader, search)) return true;
    if (!reader->hints.expected.count || reader->hints.start) return false;
    reader->hints.expected.count = 0;
    return search_table(reader, search);
}

/* Such as "[ ID]" above "[  5]", or one more name than the rows have cells. Without the label, every cell
 * would come under the wrong name. */
static bool has_a_column_like_labels(struct text_reader *reader) {
    const struct layout *layout = &reader->table.layout;
    if (!layout->header.number || !layout->model.number || layout->separator != ALIGNED) return false;
    struct clean_line header = line_at(&reader->cutter, layout->header);
    if (line_has_label(&header)) return false;
    bool is_bracketed = text_skip(&header.text, "[");
    struct words *words = &reader->cutter.words;
    words_split(words, header.labelled, comment_length(header.labelled));
    bool has_spare_name = !layout->is_wide && !reader->start.count && words->spans.count == layout->count + 1;
    struct clean_line model = line_at(&reader->cutter, layout->model);
    return line_has_label(&model) && (is_bracketed || has_spare_name);
}

/* pandas prints the names of an index one line below those of the values, and pads both lines. Taken alone,
 * the lower line would name the values. */
static bool has_names_above(struct text_reader *reader) {
    const struct layout *layout = &reader->table.layout;
    if (layout->header.number < 2 || layout->separator != ALIGNED || reader->start.count) return false;
    struct text header = line_at(&reader->cutter, layout->header).text;
    size_t width = header.length, end = width;
    while (end && header.data[end - 1] == ' ') end--;
    if (end == width) return false;
    struct clean_line above = line_above(&reader->cutter, layout->header);
    struct text names = text_trim(above.text);
    return above.text.length == width && names.length && names.data > above.text.data + end &&
           !patterns_match_line(&reader->skip, &above);
}

/* Below names that span several columns, a first row with words above numbers may be the lower names, some of
 * which look like numbers. */
static bool may_have_names_below(struct text_reader *reader) {
    const struct text_table *table = &reader->table;
    const struct layout *layout = &table->layout;
    if (!layout->header.number || layout->model.number != layout->header.number + 1 ||
        !profile_spans_columns(&table->header) || table->model.words < 2)
        return false;
    struct clean_line line = line_at(&reader->cutter, layout->model);
    struct cut next;
    return cutter_advance(&reader->cutter, &line) && text_table_cut(table, &reader->cutter, &line, &next) &&
           __builtin_popcountll(table->model.word_bits & next.profile.number_bits) > 1;
}

/* A later line that may be the header instead. Its number is 0 if there is none. */
static struct line_place rival_header(struct text_reader *reader) {
    const struct layout *layout = &reader->table.layout;
    if (layout->rival.number || reader->start.count || reader->separator) return layout->rival;
    if (may_have_names_below(reader)) return layout->model;
    struct line_place matrix = matrix_below_title(&reader->table, &reader->cutter);
    if (!matrix.number) return matrix;
    struct clean_line line = line_at(&reader->cutter, matrix);
    return patterns_match_line(&reader->skip, &line) ? (struct line_place){0} : matrix;
}

/* Only the count of its words makes the header fit, and padded names stand below it. Its phrases then span
 * several columns, and each of their words would name one. */
static bool has_split_names(struct text_reader *reader) {
    const struct text_table *table = &reader->table;
    const struct layout *layout = &table->layout;
    if (layout->separator != ALIGNED || layout->is_wide || !table->header_words.has_wide_gap ||
        layout->units.number || layout->model.number <= layout->header.number + 1 || !layout->header.number ||
        (reader->start.count && reader->base.setup->reading->layout_columns.count))
        return false;
    struct clean_line line = line_at(&reader->cutter, layout->header);
    struct cut cut;
    return cutter_advance(&reader->cutter, &line) && !patterns_match_line(&reader->skip, &line) &&
           !line_is_ruled(line.text) && text_table_cut(table, &reader->cutter, &line, &cut) < FIT_COUNTED &&
           cut.has_wide_gap && !cut.profile.numbers && cut.profile.words > 2 && !cut.profile.sentence;
}

static bool is_header_clear(struct text_reader *reader) {
    const struct layout *layout = &reader->table.layout;
    struct line_place rival = rival_header(reader);
    if (rival.number && !text_reader_is_csv(reader)) {
        text_reader_doubt(reader, (struct doubt){.kind = WHICH_TABLE, .line = rival},
                          "this line may be the header, or one above it may be");
        return false;
    }
    if (has_a_column_like_labels(reader)) {
        reader_doubt(
            &reader->base, layout->model.number,
            "this line starts like a rank's label, but the header has a column there; take its numbers "
            "with the pattern and columns of extract");
        return false;
    }
    if (has_names_above(reader)) {
        reader_doubt(&reader->base, layout->header.number,
                     "the names of the columns stand in this line and the one above; print them in one line, "
                     "as the to_csv of pandas does");
        return false;
    }
    if (has_split_names(reader)) {
        text_reader_doubt(reader, (struct doubt){.kind = WHICH_NAMES, .line = layout->header},
                          "the names of the columns stand in this line and the one below");
        return false;
    }
    if (layout->rows_above.number) {
        text_reader_doubt(reader, (struct doubt){.kind = WHICH_TABLE, .line = layout->rows_above},
                          "this line looks like a row, but stands above the header of line %" PRIu64,
                          layout->header.number);
        return false;
    }
    return true;
}

bool text_reader_needs_whole(struct text_reader *reader) {
    return reader->base.setup->notes.needs_whole = reader->cutter.splitter.window.source.piece;
}

bool text_reader_is_csv(struct text_reader *reader) {
    const struct text_table *table = &reader->table;
    if (text_reader_needs_whole(reader)) return true;
    if (reader->at.validity != NOT_CHECKED) return reader->at.validity == VALID_CSV;
    bool is_valid = table->layout.header.number == 1 && !table->layout.is_comment && !table->has_labels &&
                    table->layout.separator != ALIGNED && !reader->base.setup->among_logs;
    struct table_row row;
    for (uint64_t offset = table->first_line.offset; is_valid; offset += row.length) {
        enum split split = split_record(&reader->cutter.splitter, offset, table->layout.separator, &row);
        if (split == SPLIT_END) break;
        is_valid = split == SPLIT_ROW &&
                   (row.count == table->header.count || (row.count == 1 && !row_cell(&row, 0).length));
    }
    reader->at.validity = is_valid ? VALID_CSV : NOT_CSV;
    return is_valid;
}

static void choose_witness(struct text_reader *reader) {
    const struct text_table *table = &reader->table;
    reader->witness = NO_WITNESS;
    /* A combined table has tags in front of the first column of its inputs. */
    const char *first = reader->base.columns.items[0];
    reader->label_bits =
        same(first, "source") || same(first, "sweep") ? table->model.word_bits & ~(uint64_t)1 : 0;
    for (size_t i = 0; i < reader->base.columns.count && i < 64 && reader->witness == NO_WITNESS; i++)
        if (table->model.number_bits >> i & 1 && !is_digit(reader->base.columns.items[i][0]))
            reader->witness = i;
}

/* In loose text a later line may show that the wrong table was found, and then no row must have been given.
 * A point needs no such care, since any fault refuses all of it. */
static bool is_free_of_doubt(struct text_reader *reader) {
    struct reader_notes *notes = &reader->base.setup->notes;
    struct remark before[REMARK_COUNT];
    memcpy(before, notes->remarks, sizeof before);
    text_reader_rewind(reader);
    reader->at.is_looking_ahead = true;
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(&reader->base, &row)) != TABLE_END;)
        if (step == TABLE_FAULT && (notes->failure || reader->at.region == IN_REFUSED)) return false;
    memcpy(notes->remarks, before, sizeof before);
    return true;
}

static bool take_table(struct text_reader *reader) {
    struct table_reader *base = &reader->base;
    const struct reader_setup *setup = base->setup;
    struct window *window = &reader->cutter.splitter.window;
    struct search search = {0};
    const char *refusal = refuse_bytes(window_from(window, 0));
    bool is_found = !refusal && find_table(reader, &search);
    if (window->failure || refusal) {
        if (window->failure)
            reader_failure(base, window->failure);
        else
            reader_fault(base, 0, "%s", refusal);
        return false;
    }
    if (!is_found) return refuse_source(reader, &search);
    const struct layout *layout = &reader->table.layout;
    bool is_regular = layout->header.number <= 1 && layout->model.number <= 2 && layout->separator != ALIGNED;
    if (!is_regular && text_reader_needs_whole(reader)) {
        reader_fault(base, 0, "it cannot be read in pieces");
        return false;
    }
    bool keeps_header = reader->table.layout.header.number && !reader->start.count;
    struct strings given = keeps_header ? (struct strings){0} : setup->reading->layout_columns;
    if (!text_table_take(&reader->table, &reader->cutter, base, given)) return false;
    if (!layout->header.number && !given.count) {
        text_reader_doubt(reader, (struct doubt){.kind = WHICH_NAMES, .line = layout->model},
                          "the table has no header");
        return false;
    }
    if (!is_header_clear(reader)) return false;
    choose_witness(reader);
    if (!is_set(setup->reading->layout_decimal))
        decimal_commas_decide(&reader->commas, &reader->table, &reader->cutter, base->columns);
    base->has_decimal_commas = reader->commas.stay_in_doubt;
    bool is_loose = reader->table.layout.separator == ALIGNED || search.has_prose;
    if (is_loose && !setup->is_point && !setup->explanation && !is_free_of_doubt(reader)) return false;
    known_start_remember(reader);
    return true;
}

bool text_reader_open(struct table_reader *base, const struct source *source) {
    struct text_reader *reader = (struct text_reader *)base;
    struct window *window = &reader->cutter.splitter.window;
    window_open(window, *source);
    reader->at.validity = NOT_CHECKED;
    reader->json = JSON_UNSEEN;
    long_log_rewind(&reader->log, 0);
    reader->end = piece_end(source);
    if (!reader->end) text_reader_needs_whole(reader);
    if (!known_start_take(reader, window_from(window, 0))) {
        reader->at = (struct progress){0};
        if (!take_table(reader)) return false;
        text_reader_rewind(reader);
        if (reader->known_start.length) text_reader_allow_plain_rows(reader);
    }
    if (source->piece > 1) {
        struct clean_line start = piece_start(window);
        reader->at.offset = start.next;
        reader->at.line = start.number + 1;
        reader->at.around.rows = 1;
        reader->at.plain_until = 0;
    }
    return true;
}
