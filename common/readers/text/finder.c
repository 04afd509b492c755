#include "common/readers/text/finder.h"

#include "common/table/number.h"

#include <ctype.h>

enum {
    MOST_CHAINS = 8,
    KEPT_OF_CHAIN = 4,
    MOST_HEADINGS = 4,
    CONVINCING_LINES = 64,
    NEAR = 4,  /* lines with content from a header to its first row, where only their counts agree */
    FAR = 200, /* where they are in line */
};

struct name_line {
    struct line_place place;
    struct profile profile;
    uint64_t content; /* its number among the lines with content */
    bool after_blank;
};

/* Lines of names with one delimited shape: the first two, and the last two. */
struct chain {
    char separator;
    bool is_comment;
    struct name_line lines[KEPT_OF_CHAIN];
    size_t length;
};

/* A line of names between blanks. */
struct heading {
    struct buffer text, rule_text;
    struct line_place place, rule, units;
    uint64_t content, last_content; /* the latter counts its units too */
    bool after_blank, is_prose, is_comment;
};

/* Lines of numbers with one shape and no header. */
struct run {
    struct layout layout;
    struct profile profile;
    uint64_t rows, last_content;
    bool ends_in_blank;
};

struct finder {
    struct cutter *cutter;
    struct words header_words, rule_words;
    struct aligned_columns columns;
    struct heading headings[MOST_HEADINGS]; /* the latest first */
    struct buffer weak_label;
    struct chain chains[MOST_CHAINS];
    /* All from here on starts zeroed. */
    struct finder_hints hints;
    size_t chain_count, heading_count;
    uint64_t content, record_end;
    bool after_blank, in_json;
    struct run run, longest_run;
    struct layout weak, ragged, one_column;
    struct line_place lone_name;
    uint64_t lone_content, lone_words, weak_header, weak_content;
};

struct finder *finder_new(struct arena *arena, struct cutter *cutter) {
    struct finder *finder = ARENA_NEW(arena, struct finder, 1);
    finder->cutter = cutter;
    finder->header_words.spans.arena = finder->rule_words.spans.arena = finder->weak_label.arena = arena;
    finder->columns.names.arena = finder->columns.model.arena = arena;
    for (size_t i = 0; i < MOST_HEADINGS; i++)
        finder->headings[i].text.arena = finder->headings[i].rule_text.arena = arena;
    return finder;
}

void finder_start(struct finder *finder, struct finder_hints hints) {
    memset(&finder->hints, 0, sizeof *finder - offsetof(struct finder, hints));
    finder->hints = hints;
}

static struct line_place place_of(const struct clean_line *line) {
    return (struct line_place){line->offset, line->number};
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool holds_name(struct text line, const char *name) {
    size_t length = strlen(name);
    const char *end = line.data + line.length;
    for (const char *at = line.data; length && (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if ((at == line.data || !is_in_name(at[-1])) && (at + length == end || !is_in_name(at[length])))
            return true;
    return false;
}

bool finder_hints_allow(const struct finder_hints *hints, const struct clean_line *line) {
    if (hints->start) return patterns_match_line(hints->start, line);
    for (size_t i = 0; i < hints->expected.count; i++)
        if (holds_name(line->text, hints->expected.items[i])) return true;
    return !hints->expected.count;
}

static bool is_told(const struct finder *finder) {
    return finder->hints.start || finder->hints.expected.count;
}

/* Rows with no header */

static bool has_given_count(const struct finder *finder, const struct run *run) {
    size_t wanted = finder->hints.column_count;
    return wanted && run->profile.width - run->profile.lead <= wanted && wanted <= run->profile.count;
}

static uint64_t worth_of(const struct finder *finder, const struct run *run) {
    bool is_plain = run->layout.separator != ALIGNED && !run->profile.spaced;
    return run->rows * (1 + is_plain) + (run->rows && has_given_count(finder, run) ? UINT32_MAX : 0);
}

static void add_to_run(struct finder *finder, const struct clean_line *line, char separator,
                       const struct profile *row) {
    struct run *run = &finder->run;
    if (run->layout.separator != separator || run->profile.count != row->count)
        *run = (struct run){.layout = {.separator = separator, .model = place_of(line), .count = row->count},
                            .profile = *row};
    run->rows++;
    run->last_content = finder->content;
    run->ends_in_blank = false;
    if (worth_of(finder, run) > worth_of(finder, &finder->longest_run)) finder->longest_run = *run;
}

/* Settings, such as threads,4, stand apart from the header. Other lines of that shape may be rows. */
static void note_rows_above(const struct finder *finder, const struct profile *row, struct layout *layout) {
    const struct run *run = &finder->run;
    bool is_setting = row->count == 2 && !run->profile.starts_with_digit && run->ends_in_blank;
    if (run->layout.separator == layout->separator && run->profile.count == row->count && !is_told(finder) &&
        run->profile.number_bits == row->number_bits && run->profile.spaced == row->spaced &&
        !run->profile.phrase && !run->profile.sentence && !is_setting &&
        run->layout.model.number < layout->header.number)
        layout->rows_above = run->layout.model;
    const struct run *longest = &finder->longest_run;
    if (layout->separator != ALIGNED && longest->layout.separator == layout->separator && longest->rows > 2 &&
        longest->profile.count > 2 && !longest->profile.spaced && !is_told(finder) &&
        longest->layout.model.number < layout->header.number)
        layout->rows_above = longest->layout.model;
}

/* Delimited lines */

static struct name_line *last_of(struct chain *chain) {
    return &chain->lines[(chain->length < KEPT_OF_CHAIN ? chain->length : KEPT_OF_CHAIN) - 1];
}

static void add_names(struct finder *finder, const struct clean_line *line, char separator, bool is_comment,
                      const struct profile *names) {
    struct chain *chain = finder->chains, *end = chain + finder->chain_count;
    while (chain < end &&
           !(chain->separator == separator && chain->is_comment == is_comment &&
             chain->lines->profile.spaced == names->spaced && profile_fits(&chain->lines->profile, names)))
        chain++;
    bool is_allowed = finder_hints_allow(&finder->hints, line), starts = chain == end;
    if (!starts && !(is_comment && names->units)) {
        const struct profile *first = &chain->lines->profile;
        bool is_title = first->sentence || (first->spaced && first->phrase && !names->phrase) ||
                        (first->width < first->count && names->width > first->width);
        bool has_lapsed = first->spaced && last_of(chain)->content + 1 != finder->content;
        if (first->spaced && !first->phrase && !is_comment &&
            (names->sentence || (has_lapsed && names->phrase)))
            return;
        if (!is_comment && !is_title && !has_lapsed && (names->has_failure || names->sentence)) return;
        starts = is_comment || has_lapsed || (is_title && !finder->hints.start);
    }
    if (starts && (!is_allowed || (names->has_failure && finder->hints.column_count))) return;
    if (chain == end && finder->chain_count == MOST_CHAINS)
        chain = finder->chains + 1 + finder->content % (MOST_CHAINS - 1);
    else if (chain == end)
        finder->chain_count++;
    if (starts) {
        chain->separator = separator;
        chain->is_comment = is_comment;
        chain->length = 0;
    }
    if (chain->length >= KEPT_OF_CHAIN) chain->lines[KEPT_OF_CHAIN - 2] = chain->lines[KEPT_OF_CHAIN - 1];
    chain->length++;
    *last_of(chain) = (struct name_line){place_of(line), *names, finder->content, finder->after_blank};
}

static bool is_units_row(const struct profile *header, const struct profile *line,
                         const struct profile *row) {
    if (!line->units) return false;
    if (line->word_bits & row->word_bits)
        return line->units == line->words && (line->word_bits & row->number_bits);
    return profile_filled(line) < header->width || 2 * line->units >= line->words;
}

/* The first line of a chain is the header, and the others are rows of words, unless the last one has a word
 * above each number. */
static void choose_header(const struct finder *finder, const struct chain *chain, const struct profile *row,
                          struct layout *layout) {
    const struct name_line *first = chain->lines;
    size_t count = chain->length < KEPT_OF_CHAIN ? chain->length : KEPT_OF_CHAIN;
    if (count > 1 && is_units_row(&first->profile, &first[count - 1].profile, row))
        layout->units = first[--count].place;
    const struct name_line *last = &first[count - 1], *header = first;
    bool last_heads = count > 1 && row->number_bits && !(row->number_bits & ~last->profile.word_bits);
    bool spans = first->profile.repeats ||
                 profile_filled(&first->profile) + first->profile.lead < first->profile.width;
    bool is_set_apart = last->after_blank && (!finder->after_blank || layout->units.number);
    if (last_heads && count == 2 && spans && row->numbers > 1) {
        layout->upper = first->place;
        header = last;
    } else if (last_heads && !is_told(finder) && is_set_apart) {
        header = last;
    } else if (last_heads && !is_told(finder)) {
        layout->rival = last->place;
    }
    layout->header = header->place;
    layout->after_blank = header->after_blank;
    layout->is_comment = chain->is_comment;
}

static int affinity(const struct finder *finder, struct chain *chain, const struct profile *row) {
    const struct profile *names = &chain->lines->profile;
    bool has_row_names = names->quoted && row->quoted && row->width == names->count + 1;
    if (!profile_fits(names, row) && !has_row_names) return 0;
    if (is_told(finder)) return 1;
    bool is_adjacent = last_of(chain)->content + 1 == finder->content;
    bool row_is_prose = row->spaced && !names->spaced && (row->phrase || row->sentence);
    if (!is_adjacent && (row_is_prose || (names->spaced && (names->phrase || !row->spaced)))) return 0;
    if (row->sentence && !row->starts_with_digit &&
        (row->spaced || names->spaced || row->words > row->numbers))
        return 0;
    if (names->spaced && names->phrase && (!row->spaced || names->has_figures)) return 0;
    if (names->sentence && (row->sentence || names->spaced)) return 0;
    if (chain->is_comment || names->sentence || (names->spaced && names->phrase)) return 1;
    return 2 + (names->spaced == row->spaced);
}

/* Names such as 1, 2, 4, as a pivot has, come after a word that stands above a number. */
static bool has_numbers_for_names(const struct finder *finder, char separator, const struct profile *row) {
    const struct run *run = &finder->run;
    const struct profile *first = &run->profile;
    uint64_t first_number = first->number_bits & -first->number_bits;
    return run->rows == 1 && run->last_content + 1 == finder->content && run->layout.separator == separator &&
           first->count == row->count && !first->sentence && !first->labelled && !first->spaced &&
           !finder->hints.column_count && (first->word_bits & row->number_bits) &&
           first->word_bits < first_number && run->last_content == 1;
}

static bool pair_delimited(struct finder *finder, const struct clean_line *line, char separator,
                           const struct profile *row, struct layout *layout) {
    struct chain *best = NULL, *above = NULL;
    int best_affinity = 0;
    for (struct chain *chain = finder->chains; chain < finder->chains + finder->chain_count; chain++) {
        if (chain->separator != separator) continue;
        int own = affinity(finder, chain, row);
        if (own > best_affinity) {
            best = chain;
            best_affinity = own;
        }
        const struct profile *names = &chain->lines->profile;
        if (last_of(chain)->content + 1 == finder->content && !chain->is_comment && !names->spaced &&
            !names->sentence && !row->spaced)
            above = chain;
    }
    *layout = (struct layout){.separator = separator, .model = place_of(line), .count = row->count};
    if (best) {
        choose_header(finder, best, row, layout);
        note_rows_above(finder, row, layout);
        return true;
    }
    if (!is_told(finder) && has_numbers_for_names(finder, separator, row)) {
        layout->header = finder->run.layout.model;
        return true;
    }
    if (above && !finder->ragged.separator)
        finder->ragged = (struct layout){.separator = separator, .header = above->lines->place};
    return false;
}

/* The separators that the line may have, the likeliest first. */
static size_t list_separators(const struct finder *finder, struct text line, char found[4]) {
    char given[] = {finder->hints.separator, '\0'};
    if (*given == ALIGNED) return 0;
    size_t count = 0;
    /* Below a header, a quoted cell may go on in the next line, and the separators with it. */
    char known =
        finder->chain_count && memchr(line.data, '"', line.length) ? finder->chains->separator : '\0';
    if (known) found[count++] = known;
    for (const char *separator = *given ? given : "\t;,|"; *separator; separator++) {
        const char *at = memchr(line.data, *separator, line.length);
        bool pads = at && *separator == '\t' && !*given && at > line.data && (at[-1] == ',' || at[-1] == ';');
        if (at && !pads && *separator != known) found[count++] = *separator;
    }
    return count;
}

enum verdict { NOT_DELIMITED, DELIMITED, FIRST_ROW };

static enum verdict feed_delimited(struct finder *finder, struct clean_line *line, struct layout *layout) {
    char separators[4];
    size_t count = list_separators(finder, line->text, separators), comment = comment_length(line->text);
    bool is_start =
        count && finder->hints.start && !finder->chain_count && finder_hints_allow(&finder->hints, line);
    struct profile headless = {0};
    char headless_separator = 0;
    for (size_t i = 0; i < count; i++) {
        struct cut cut;
        struct text part = {line->text.data + comment, line->text.length - comment};
        cutter_cut(finder->cutter, line, part, separators[i], &cut);
        const struct profile *profile = &cut.profile;
        if (profile->count < 2 || !profile->width) continue;
        bool is_long_record = cut.row.lines > 1;
        if (is_long_record) finder->record_end = cut.next;
        if (is_long_record) count = i + 1;
        if (!is_start && !profile->quoted && profile->has_columns_inside) continue;
        if (is_start || profile_is_names(profile)) {
            add_names(finder, line, separators[i], comment, profile);
        } else if (!comment && profile->numbers + profile->labelled) {
            if (profile->numbers && pair_delimited(finder, line, separators[i], profile, layout))
                return FIRST_ROW;
            if (headless_separator) continue;
            headless = *profile;
            headless_separator = separators[i];
        }
    }
    /* Blanks beside a separator may still be what parts the columns, as with 1,024 among them. */
    if (!headless_separator || headless.sentence) return NOT_DELIMITED;
    if (headless_separator == '\t' || (headless.phrase && !headless.spaced)) {
        if (finder->heading_count || headless_separator != '\t') return NOT_DELIMITED;
    }
    add_to_run(finder, line, headless_separator, &headless);
    return DELIMITED;
}

/* Aligned lines */

static bool ends_with(struct text text, const char *ending) {
    size_t length = strlen(ending);
    return text.length > length + 2 && memcmp(text.data + text.length - length, ending, length) == 0;
}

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
    if (finder->heading_count && headings->content + 1 == finder->content && units == words->spans.count) {
        headings->units = place_of(line);
        headings->last_content = finder->content;
        return;
    }
    if (words->spans.count < 2 || !finder_hints_allow(&finder->hints, line)) return;
    struct text last = words->spans.items[words->spans.count - 1].text;
    struct text first = words->spans.items->text;
    bool is_dated = first.length > 4 && is_digit(first.data[0]) && is_digit(first.data[first.length - 1]);
    bool is_sentence = is_dated || words->has_colon || words->has_equals || ends_with(last, "..") ||
                       (reads_like_prose(words) && last.length && strchr(".!", last.data[last.length - 1]));
    if (!finder->hints.start && (is_sentence || (has_failure && finder->heading_count))) return;
    struct heading heading = {.place = place_of(line),
                              .content = finder->content,
                              .last_content = finder->content,
                              .after_blank = finder->after_blank,
                              .is_prose = reads_like_prose(words) && !is_told(finder),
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
    if (!numbers || filled < 2 || (fit == FIT_GAPPED && (!*is_wide || 2 * filled < cells->count))) return 0;
    if (row->has_colon && numbers < 2 && !finder->hints.start) return 0;
    if (*is_wide) return heading->is_prose ? 2 : 4;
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
    bool is_second =
        finder->weak_header == layout->header.number && finder->weak_content + 1 == finder->content;
    if (is_second && !text_equal(label, buffer_text(&finder->weak_label)) &&
        (!heading->is_prose || 2 * row->numbers > cells->count))
        return true;
    if (finder->weak_header != layout->header.number && !heading->is_prose) finder->weak = *layout;
    finder->weak_header = layout->header.number;
    finder->weak_content = finder->content;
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
                              .model = place_of(line),
                              .rival = rival ? rival->place : (struct line_place){0},
                              .count = finder->cutter->spans.count,
                              .is_wide = is_wide,
                              .after_blank = best->after_blank,
                              .is_comment = best->is_comment};
    if (!is_convincing(finder, best, row, layout)) return false;
    if (!is_wide && finder->weak.header.number == layout->header.number) *layout = finder->weak;
    return true;
}

static void feed_lone_cell(struct finder *finder, const struct clean_line *line, const struct words *words) {
    struct text text = text_trim(line->text);
    bool is_cell = words->spans.count == 1 || (words->spans.count == 2 && !words->has_wide_gap);
    if (!is_cell || (comment_length(text) && !finder->hints.start)) return;
    struct text unquoted = words->spans.count == 1 ? words->spans.items->text : text;
    if (memchr(text.data, ',', text.length) && unquoted.length == text.length) return;
    bool is_value = cell_is_number(unquoted) || (text.data[0] == '"' && finder->lone_words == 1);
    bool is_first_value = finder->lone_name.number && !finder->one_column.separator &&
                          (finder->lone_content + 1 == finder->content || is_told(finder));
    finder->lone_words += words->spans.count == 1;
    if (is_value && is_first_value) {
        finder->one_column = (struct layout){
            .separator = ',', .header = finder->lone_name, .model = place_of(line), .count = 1};
    } else if (is_value && finder->hints.column_count == 1) {
        add_to_run(finder, line, ',', &(struct profile){.count = 1, .width = 1, .numbers = 1});
    } else if (!words->numbers && !words->has_colon && finder_hints_allow(&finder->hints, line) &&
               !cell_is_missing(text) && !cell_is_failure(text)) {
        finder->lone_name = place_of(line);
        finder->lone_content = finder->content;
    }
}

static bool feed_aligned(struct finder *finder, const struct clean_line *line, bool is_delimited,
                         struct layout *layout) {
    struct words *words = &finder->cutter->words;
    size_t comment = comment_length(line->text);
    words_split(words, line->text, comment);
    size_t count = words->spans.count;
    if (!count) return false;
    if (count <= 2) feed_lone_cell(finder, line, words);
    if (finder->hints.separator && finder->hints.separator != ALIGNED) return false;
    if (!words->numbers || (finder->hints.start && finder_hints_allow(&finder->hints, line))) {
        add_heading(finder, line, words);
        return false;
    }
    bool may_be_row = words->has_wide_gap || 2 * words->numbers + 2 > count || finder->hints.start;
    bool has_separators = is_delimited && (memmem(line->text.data, line->text.length, ", ", 2) ||
                                           memchr(line->text.data, '|', line->text.length));
    if (comment || has_separators || count < 2 || words->has_equals || !may_be_row) return false;
    struct profile profile = {0};
    bool is_paired = pair_aligned(finder, line, words, layout);
    if (is_delimited && !is_paired) return false;
    if (!is_paired) {
        aligned_columns_of_row(&finder->columns, words, finder->hints.column_count);
        spans_copy(&finder->cutter->spans, &finder->columns.names);
    }
    struct table_row row = spans_as_row(&finder->cutter->spans, finder->cutter->splitter.space->cells);
    profile = profile_of(&row, line->text, ALIGNED);
    if (is_paired && profile.numbers == profile.count) note_rows_above(finder, &profile, layout);
    if (!is_paired && profile.numbers >= profile.words && !words->has_colon)
        add_to_run(finder, line, ALIGNED, &profile);
    return is_paired;
}

/* True for the lines of a JSON document, whose commas and numbers make no table. */
static bool passes_json(struct finder *finder, struct text line) {
    if (finder->in_json) {
        finder->in_json = !line.length || (line.data[0] != '}' && line.data[0] != ']');
        return true;
    }
    if (finder->hints.start || !line_starts_json(line)) return false;
    line = text_trim(line);
    finder->in_json = line.length <= 2;
    return true;
}

bool finder_feed(struct finder *finder, struct clean_line *line, struct layout *layout) {
    if (line->offset < finder->record_end) return false;
    if (passes_json(finder, line->text)) {
        finder->content++;
        return false;
    }
    bool is_ruled = line_is_ruled(line->text);
    if (is_ruled || line_is_empty(line->text)) {
        struct heading *heading = finder->headings;
        if (is_ruled && finder->heading_count && heading->last_content == finder->content &&
            !heading->rule.number) {
            heading->rule = place_of(line);
            heading->rule_text.length = 0;
            buffer_append(&heading->rule_text, line->text.data, line->text.length);
        }
        finder->after_blank = finder->run.ends_in_blank = true;
        return false;
    }
    if (line_is_from_profiler(line->text) && !finder->hints.start) return false;
    finder->content++;
    enum verdict verdict = feed_delimited(finder, line, layout);
    bool is_found = verdict == FIRST_ROW || feed_aligned(finder, line, verdict == DELIMITED, layout);
    finder->after_blank = false;
    return is_found;
}

bool finder_passes(struct finder *finder) {
    if (finder->run.last_content == finder->content && finder->hints.column_count) return false;
    finder->content++;
    return true;
}

/* A table of text: lines of one shape, with no blank after the separator unless they are all there is. */
static const struct chain *text_table(const struct finder *finder) {
    const struct chain *best = NULL;
    for (const struct chain *chain = finder->chains; chain < finder->chains + finder->chain_count; chain++) {
        const struct profile *names = &chain->lines->profile;
        bool is_all = chain->length == finder->content && !chain->is_comment;
        bool has_rows = chain->length > 1 && chain->lines[1].content == chain->lines[0].content + 1;
        bool is_prose = names->spaced || names->sentence || chain->is_comment;
        bool is_table =
            finder->hints.start || (is_prose ? is_all && !finder->hints.among_logs && has_rows &&
                                                   !names->sentence && !names->has_figures
                                             : has_rows || (chain->lines->content == 1 && !finder->run.rows &&
                                                            finder->content < CONVINCING_LINES / 16));
        if (is_table && (!best || chain->length > best->length)) best = chain;
    }
    return best;
}

bool finder_has_seen_enough(const struct finder *finder) {
    if (finder->content % CONVINCING_LINES || finder->content == 0) return false;
    const struct chain *text = text_table(finder);
    const struct run *run = &finder->longest_run;
    if (finder->one_column.header.number == 1 && finder->lone_words + 1 >= finder->content) return true;
    return (text && text->length == finder->content && !text->lines->profile.spaced) ||
           (run->rows == finder->content && !is_told(finder));
}

bool finder_conclude(const struct finder *finder, struct layout *layout) {
    const struct run *run = &finder->longest_run;
    const struct chain *text = text_table(finder);
    bool has_run = run->rows && !is_told(finder);
    bool is_word_list =
        finder->lone_words == finder->content && finder->content > 1 && !finder->hints.among_logs && !has_run;
    if (has_run && has_given_count(finder, run) && !finder->weak.separator)
        *layout = run->layout;
    else if (text && text->length == finder->content)
        *layout = (struct layout){.separator = text->separator, .header = text->lines->place};
    else if (finder->weak.separator)
        *layout = finder->weak;
    else if (finder->ragged.separator && !finder->hints.column_count)
        *layout = finder->ragged;
    else if (finder->one_column.separator && !(has_run && run->rows > 1))
        *layout = finder->one_column;
    else if (text && !(has_run && run->rows > text->length) && !finder->hints.column_count)
        *layout = (struct layout){.separator = text->separator, .header = text->lines->place};
    else if (has_run)
        *layout = run->layout;
    else if (is_word_list && finder->lone_name.number && !is_told(finder))
        *layout = (struct layout){.separator = ',', .header = {.number = 1}};
    else
        return false;
    return true;
}

bool finder_has_just_met(const struct finder *finder, const struct clean_line *line, struct layout *layout) {
    *layout = finder->weak.model.number == line->number ? finder->weak : finder->one_column;
    return layout->model.number == line->number;
}
