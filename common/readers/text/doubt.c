#include "common/readers/text/doubt.h"

#include "common/readers/advice.h"
#include "common/readers/text/candidate.h"
#include "common/readers/text/matrix.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_STEPS = 3,          /* settings in one offer */
    MOST_TABLES = 3,         /* in one message */
    LONGEST_MESSAGE = 1300,  /* a point's reason is cut soon after */
    LARGE_SOURCE = 32 << 20, /* bytes, from which one line is not worth reading it again */
};

/* What a message says before an offer. */
static const char *const IF_NO_ROW = "if it is no row, add",
                         *const IF_AT_END = "if the table has ended by then, add",
                         *const A_TABLE = "choose a table with";

/* The offers for the last doubt. Most points of a sweep have the same one, and then only these are tried,
 * even if there are none. */
struct offers {
    uint64_t doubt_id;
    size_t count;
    struct {
        const char *lead;
        struct candidate *candidate;
    } items[MOST_TABLES + 2];
};

static struct source source_of_reader(const struct text_reader *reader) {
    return reader->cutter.splitter.window.source;
}

static bool is_same_doubt(struct doubt a, struct doubt b) {
    return a.kind == b.kind && a.line.number == b.line.number;
}

static uint64_t count_doubts(const struct candidate *candidate) {
    return candidate->outcome.doubts + candidate->outcome.line_doubts;
}

/* Of the remedies that settle the doubt and cost no row, takes the one that leaves the fewest others. NULL if
 * there is none. */
static struct candidate *take_step(struct candidate *from, struct doubt doubt, bool as_repeats) {
    struct settings remedies =
        from->steps < MOST_STEPS ? candidate_remedies(from, doubt, as_repeats) : (struct settings){0};
    struct candidate *best = NULL;
    for (size_t i = 0; i < remedies.count && !(best && !count_doubts(best)); i++) {
        struct candidate *next =
            candidate_try(from->reader, &remedies.items[i], source_of_reader(from->reader));
        const struct outcome *after = &next->outcome;
        next->steps = from->steps + 1;
        bool helps = after->rows && after->rows >= from->outcome.rows && !after->has_vague_context &&
                     !is_same_doubt(after->doubt, doubt) && !is_same_doubt(after->line_doubt, doubt);
        /* Such a first row may be the line that was in doubt, with the names of the columns. */
        helps &= !after->starts_with_names || !from->outcome.line_doubts;
        bool is_better = helps && (!best || count_doubts(next) < count_doubts(best));
        candidate_free(is_better ? best : next);
        if (is_better) best = next;
    }
    return best;
}

/* Where many lines of another shape are in doubt, and all stand below the last row and a line that is none.
 * NULL otherwise. */
static struct candidate *end_table(struct candidate *from) {
    struct doubt end = {.kind = WHERE_END, .other = from->outcome.line_doubt.other};
    if (from->outcome.line_doubts <= FEW_LINES || !end.other.number || from->outcome.may_have_more_rows)
        return NULL;
    struct candidate *ended = take_step(from, end, false);
    if (ended && !ended->outcome.line_doubts) return ended;
    candidate_free(ended);
    return NULL;
}

/* Adds remedies until the table is clear. Takes the candidate, which may be NULL, and returns NULL on
 * failure. */
static struct candidate *settle(struct candidate *candidate, bool as_repeats) {
    while (candidate) {
        struct candidate *next = candidate->outcome.doubts
                                     ? take_step(candidate, candidate->outcome.doubt, as_repeats)
                                     : end_table(candidate);
        if (!next && candidate_settles(candidate)) break;
        candidate_free(candidate);
        candidate = next;
    }
    return candidate;
}

static struct candidate *try_setting(struct candidate *from, int key, const char *value) {
    struct candidate *candidate = candidate_try(from->reader, &(struct setting){.key = key, .value = value},
                                                source_of_reader(from->reader));
    candidate->steps = 1;
    return settle(candidate, false);
}

/* Where no context tells its blocks apart, the table is offered all the same. That doubt then comes next. */
static struct candidate *try_header(struct candidate *from, struct line_place header) {
    struct advice start = pattern_for_start(line_at(&from->reader->cutter, header).text);
    struct candidate *table = try_setting(from, SET_START, start.text);
    if (table) return table;
    table = candidate_try(from->reader, &(struct setting){.key = SET_START, .value = start.text},
                          source_of_reader(from->reader));
    if (table->outcome.is_table && table->outcome.doubt.kind == WHICH_BLOCK &&
        table->outcome.line_doubts < FEW_LINES)
        return table;
    candidate_free(table);
    return NULL;
}

static void add_offer(struct offers *offers, const char *lead, struct candidate *candidate) {
    if (!candidate) return;
    offers->items[offers->count].lead = lead;
    offers->items[offers->count++].candidate = candidate;
}

/* Grows with its count of numbers. It is 1 for what may well be lines of a log that agree by chance, and 2
 * where the header may be a title. */
static uint64_t size_of(const struct candidate *table) {
    if (!table) return 0;
    const struct outcome *outcome = &table->outcome;
    const struct text_table *found = &table->reader->table;
    bool is_prose = found->header.spaced && found->header.phrase;
    bool is_out_of_line = found->layout.separator == ALIGNED && found->header_words.has_wide_gap &&
                          !found->layout.is_wide && found->model.phrase;
    bool is_poor = outcome->is_scattered || outcome->starts_with_names || is_prose || is_out_of_line;
    if (is_poor || !outcome->numbers) return 1;
    return matrix_below_title(found, &table->reader->cutter).number ? 2 : outcome->numbers + 2;
}

/* The largest first. A poor one is offered only if there is no other. */
static void offer_tables(struct offers *offers, struct candidate *own, struct doubt doubt) {
    struct line_place headers[MOST_HEADERS];
    struct candidate *tables[MOST_HEADERS];
    uint64_t sizes[MOST_HEADERS];
    size_t count = candidate_list_headers(own, doubt, headers);
    for (size_t i = 0; i < count; i++) {
        tables[i] = try_header(own, headers[i]);
        sizes[i] = size_of(tables[i]);
    }
    for (size_t taken = 0; count && taken < MOST_TABLES; taken++) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            if (sizes[i] > sizes[largest]) largest = i;
        if (offers->count && sizes[largest] <= 1) break;
        add_offer(offers, A_TABLE, tables[largest]);
        tables[largest] = NULL;
        sizes[largest] = 0;
    }
    for (size_t i = 0; i < count; i++) candidate_free(tables[i]);
}

/* True for a line of whole numbers above one with fractions, as a pivot by size or by threads starts. */
static bool may_head_pivot(struct candidate *own, struct line_place first) {
    struct clean_line line = line_at(&own->reader->cutter, first);
    return !memchr(line.text.data, '.', line.text.length) && cutter_advance(&own->reader->cutter, &line) &&
           holds_results(line.text);
}

/* Given names take the place of a header's only together with start. */
static void offer_own_names(struct offers *offers, struct candidate *own, struct doubt doubt) {
    struct advice start = pattern_for_start(line_at(&own->reader->cutter, doubt.line).text);
    add_offer(offers, "name the columns, as in", try_setting(own, SET_START, start.text));
}

/* A matrix has numbers for names, and none above the names of its rows. Given names would make those a row.
 */
static void offer_matrix_header(struct offers *offers, struct candidate *own, struct doubt doubt) {
    struct cutter *cutter = &own->reader->cutter;
    struct clean_line above = line_above(cutter, doubt.line);
    words_split(&cutter->words, above.text, 0);
    size_t count = cutter->words.spans.count;
    if (count == cutter->words.numbers && count + 1 == own->reader->table.width &&
        may_head_pivot(own, line_place_of(&above)))
        add_offer(offers, "if the line above is one, add", try_header(own, line_place_of(&above)));
}

static void offer_names(struct offers *offers, struct candidate *own, struct doubt doubt) {
    offer_matrix_header(offers, own, doubt);
    if (offers->count) return;
    struct candidate *named = settle(take_step(own, doubt, false), false);
    bool has_names = named && named->outcome.starts_with_names;
    if (has_names || may_head_pivot(own, doubt.line))
        add_offer(offers, "if this line is one, add", try_header(own, doubt.line));
    if (has_names && offers->count)
        candidate_free(named);
    else
        add_offer(offers, offers->count ? "otherwise name its columns, as in" : "name its columns, as in",
                  named);
}

static const char *name_of_separator(const char *separator) {
    return *separator == ALIGNED ? "spaces" : *separator == '\t' ? "tab" : separator;
}

static void offer_for_line(struct offers *offers, struct candidate *own, struct doubt doubt) {
    struct candidate *skipped = take_step(own, doubt, false);
    struct candidate *ended = !skipped || skipped->outcome.line_doubts >= FEW_LINES ? end_table(own) : NULL;
    if (ended) candidate_free(skipped);
    add_offer(offers, ended ? IF_AT_END : IF_NO_ROW, ended ? ended : skipped);
    const char separator[] = {own->reader->table.layout.separator, '\0'};
    struct candidate *declared =
        offers->count && doubt.fits ? try_setting(own, SET_SEPARATOR, name_of_separator(separator)) : NULL;
    if (declared && declared->outcome.rows > own->outcome.rows &&
        !is_same_doubt(declared->outcome.line_doubt, doubt))
        add_offer(offers, "if it is a row, add", declared);
    else
        candidate_free(declared);
}

static struct candidate *try_remedies(struct candidate *own, bool as_repeats) {
    return settle(take_step(own, own->outcome.doubt, as_repeats), as_repeats);
}

static void find_offers(struct offers *offers, const struct text_reader *reader, struct doubt doubt) {
    struct candidate *own = candidate_try(reader, NULL, source_of_reader(reader));
    if (doubt.kind == WHETHER_ROW) {
        offer_for_line(offers, own, doubt);
    } else if (doubt.kind == WHICH_NAMES) {
        (reader->table.layout.header.number ? offer_own_names : offer_names)(offers, own, doubt);
    } else if (doubt.kind == WHICH_BLOCK) {
        add_offer(offers, "tell the blocks apart with", try_remedies(own, false));
        add_offer(offers,
                  offers->count
                      ? "if they are repeats, add"
                      : "tell the blocks apart with a context of your own, or if they are repeats, add",
                  try_remedies(own, true));
    } else if (doubt.kind == WHERE_END) {
        add_offer(offers, IF_AT_END, settle(take_step(own, doubt, false), false));
    } else if (!reader->table.layout.header.number) {
        struct advice header = pattern_for_line(line_at(&own->reader->cutter, doubt.line).text);
        add_offer(offers, IF_AT_END, try_setting(own, SET_STOP, header.text));
        add_offer(offers, "if it is the header of the rows above too, add",
                  try_setting(own, SET_SKIP, header.text));
    }
    if (doubt.kind == WHICH_TABLE || (doubt.kind == WHICH_NAMES && !offers->count))
        offer_tables(offers, own, doubt);
    candidate_free(own);
}

void text_reader_drop_offers(struct text_reader *reader) {
    struct offers *offers = reader->offers;
    while (offers && offers->count) candidate_free(offers->items[--offers->count].candidate);
}

static const struct offers *offers_for(struct text_reader *reader, struct doubt doubt) {
    if (!reader->offers) reader->offers = ARENA_NEW(reader->arena, struct offers, 1);
    struct offers *offers = reader->offers;
    uint64_t id = text_id(text_of(pattern_for_kind(line_at(&reader->cutter, doubt.line).text).text)) * 31 +
                  text_id(buffer_text(&reader->table.header_text)) + doubt.kind;
    bool is_settled = id == offers->doubt_id;
    for (size_t i = 0; is_settled && i < offers->count; i++) {
        struct candidate *candidate = offers->items[i].candidate;
        uint64_t rows = candidate->outcome.rows, left = count_doubts(candidate);
        candidate_try_again(candidate, source_of_reader(reader));
        is_settled = candidate->outcome.is_table && !candidate->outcome.has_vague_context &&
                     (candidate->outcome.rows == rows || !is_about_a_line(doubt)) &&
                     count_doubts(candidate) == left && !is_same_doubt(candidate->outcome.line_doubt, doubt);
    }
    if (is_settled) return offers;
    text_reader_drop_offers(reader);
    offers->doubt_id = id;
    find_offers(offers, reader, doubt);
    return offers;
}

/* False if there is none. */
static bool word_offers(struct text_reader *reader, const struct offers *offers) {
    struct buffer *words = &reader->base.setup->notes.fault;
    for (size_t i = 0; i < offers->count; i++) {
        const struct candidate *candidate = offers->items[i].candidate;
        size_t before = words->length;
        bool goes_on = i && offers->items[i].lead == offers->items[i - 1].lead;
        buffer_printf(words, goes_on ? ", or with " : "; %s ", offers->items[i].lead);
        advise_reading(words, reader->base.setup, &candidate->reading);
        if (i && words->length > LONGEST_MESSAGE) words->data[words->length = before] = '\0';
    }
    return offers->count;
}

/* A pattern for the very line matches no row, so it needs no trying. */
static void word_skip(struct text_reader *reader, struct line_place line) {
    struct reader_setup *setup = reader->base.setup;
    buffer_printf(&setup->notes.fault, "; %s ", IF_NO_ROW);
    advise_skip(&setup->notes.fault, setup, pattern_for_line(line_at(&reader->cutter, line).text).text);
}

/* Only a source's first such line is worth trials. They may show that one setting settles the others too. */
static void advise_on_line(struct text_reader *reader, struct doubt doubt) {
    struct window *window = &reader->cutter.splitter.window;
    struct progress *at = &reader->at;
    bool is_first = doubt.kind == WHETHER_ROW && !at->had_line_doubt;
    at->had_line_doubt |= is_first;
    if (is_first && !window->source.piece && !window_from(window, LARGE_SOURCE).length &&
        word_offers(reader, offers_for(reader, doubt))) {
        at->lines_are_settled = !reader->offers->items->candidate->outcome.line_doubts;
        return;
    }
    /* Where no line with numbers fits the header, skipping those that do not would leave no result. */
    if (!at->lines_are_settled && reader->table.model.count) word_skip(reader, doubt.line);
}

static void advise_on_table(struct text_reader *reader, struct doubt doubt) {
    if (text_reader_needs_whole(reader) || word_offers(reader, offers_for(reader, doubt))) return;
    buffer_printf(&reader->base.setup->notes.fault,
                  "; no setting was found that settles it, so write your own %s",
                  reader->base.setup->is_point ? "layout and context, or take the numbers with extract"
                                               : "--start, --stop, --skip and --context");
}

enum table_step text_reader_doubt(struct text_reader *reader, struct doubt doubt, const char *format, ...) {
    char words[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    (doubt.kind == WHETHER_BROKEN ? reader_fault : reader_doubt)(&reader->base, doubt.line.number, "%s",
                                                                 words);
    reader->doubt = doubt;
    if (reader->purpose != FOR_ROWS) return TABLE_FAULT;
    if (!is_about_a_line(doubt))
        advise_on_table(reader, doubt);
    else if (!reader->at.is_looking_ahead)
        advise_on_line(reader, doubt);
    return TABLE_FAULT;
}
