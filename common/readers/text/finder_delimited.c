/* Pairs lines that have separators with the names above them. */
#include "common/readers/text/finder_state.h"

#include "common/base/text_id.h"

static struct name_line *last_of(struct chain *chain) {
    return &chain->lines[(chain->length < KEPT_OF_CHAIN ? chain->length : KEPT_OF_CHAIN) - 1];
}

static void add_names(struct finder *finder, const struct clean_line *line, char separator, bool is_comment,
                      const struct cut *cut) {
    const struct profile *names = &cut->profile;
    struct chain *chain = finder->chains, *end = chain + finder->chain_count;
    while (chain < end &&
           !(chain->separator == separator && chain->is_comment == is_comment &&
             chain->lines->profile.spaced == names->spaced && profile_fits(&chain->lines->profile, names)))
        chain++;
    bool is_log = is_date_or_time(row_cell(&cut->row, 0)) && !finder->hints.start;
    bool is_allowed = finder_hints_allow(&finder->hints, line) && !is_log, starts = chain == end;
    if (!starts && !(is_comment && names->units)) {
        const struct profile *first = &chain->lines->profile;
        bool is_title =
            first->sentence || (first->spaced && first->phrase && !names->phrase) ||
            (first->width < first->count && names->width > first->width && !profile_has_gaps(first));
        bool has_lapsed = first->spaced && last_of(chain)->content + 1 != finder->content;
        starts = is_comment || ((has_lapsed || (is_title && !finder->hints.start)) && !names->absent);
        /* Log lines and failed rows between a header and its first numbers do not take its place. */
        bool is_aside = names->sentence || names->has_failure || (has_lapsed && names->phrase);
        if (is_aside && !is_comment && (!starts || !first->phrase)) return;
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
    *last_of(chain) = (struct name_line){.place = line_place_of(line),
                                         .profile = *names,
                                         .first_name = text_id(row_cell(&cut->row, names->lead)),
                                         .content = finder->content,
                                         .after_blank = finder->after_blank};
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
    while (count > 1 && first[count - 1].profile.absent) count--;
    if (count > 1 && is_units_row(&first->profile, &first[count - 1].profile, row))
        layout->units = first[--count].place;
    const struct name_line *last = &first[count - 1], *header = first;
    bool last_heads = count > 1 && row->number_bits && !(row->number_bits & ~last->profile.word_bits);
    bool spans = profile_spans_columns(&first->profile);
    bool is_set_apart = last->after_blank && (!finder->after_blank || layout->units.number);
    if (last_heads && count == 2 && ((spans && row->numbers > 1) || first->first_name == last->first_name)) {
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
    /* Input scripts, which logs echo, have tabs between a name and its value. */
    uint64_t reach = names->count > 2 ? 1 : NEAR;
    if (chain->separator == '\t' && profile_filled(names) == 2 &&
        (names->count > 2 || chain->lines->content > 1) && chain->lines->content + reach < finder->content)
        return 0;
    bool is_adjacent = last_of(chain)->content + 1 == finder->content;
    bool row_is_prose = row->spaced && !names->spaced && (row->phrase || row->sentence);
    bool names_are_prose = names->spaced && names->phrase;
    if (!is_adjacent && (row_is_prose || names_are_prose || (names->spaced && !row->spaced))) return 0;
    if (row->sentence && !row->starts_with_digit &&
        (row->spaced || names->spaced || row->words > row->numbers))
        return 0;
    if ((names_are_prose && (!row->spaced || names->has_figures)) ||
        (names->sentence && (row->sentence || names->spaced)))
        return 0;
    if (chain->is_comment || names->sentence || names_are_prose) return 1;
    return 2 + (names->spaced == row->spaced);
}

/* A line with a word above a number is a header with numbers for names if it is the first line and they come
 * last, as in a pivot, or if a rule stands below it. */
static bool has_numbers_for_names(const struct finder *finder, char separator, const struct profile *row) {
    const struct run *run = &finder->run;
    const struct profile *first = &run->profile;
    uint64_t first_number = first->number_bits & -first->number_bits;
    return run->rows == 1 && run->last_content + 1 == finder->content && run->layout.separator == separator &&
           first->count == row->count && !first->sentence && !first->labelled && !first->spaced &&
           !finder->hints.column_count && (first->word_bits & row->number_bits) &&
           (run->ends_in_rule || (first->word_bits < first_number && run->last_content == 1));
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
            !names->sentence && !row->spaced &&
            (separator != '\t' || (chain->lines->content == 1 && chain->length == 1)))
            above = chain;
    }
    *layout = (struct layout){.separator = separator, .model = line_place_of(line), .count = row->count};
    if (best) {
        choose_header(finder, best, row, layout);
        finder_note_rows_above(finder, row, layout);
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
    char known = '\0';
    if (finder->chain_count && memchr(line.data, '"', line.length)) known = finder->chains->separator;
    if (known) found[count++] = known;
    for (const char *separator = *given ? given : "\t;,|"; *separator; separator++) {
        const char *at = memchr(line.data, *separator, line.length);
        bool pads = at && *separator == '\t' && !*given && at > line.data && (at[-1] == ',' || at[-1] == ';');
        if (at && !pads && *separator != known) found[count++] = *separator;
    }
    return count;
}

enum verdict finder_feed_delimited(struct finder *finder, struct clean_line *line, struct layout *layout) {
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
        if (cut.row.lines > 1) {
            finder->record_end = cut.next;
            count = i + 1;
        }
        if (!is_start && !profile->quoted && profile->has_columns_inside) continue;
        if (is_start || profile_is_names(profile)) {
            add_names(finder, line, separators[i], comment, &cut);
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
    if (headless_separator == '\t' ? finder->heading_count : headless.phrase && !headless.spaced)
        return NOT_DELIMITED;
    finder_add_to_run(finder, line, headless_separator, &headless);
    return DELIMITED;
}
