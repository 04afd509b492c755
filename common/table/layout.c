#include "common/table/layout.h"

/* How sure it is that a line starts the table, best first. The first line of the best rank wins. */
enum rank {
    RANK_CERTAIN,   /* names above numbers, with separators that prose does not use */
    RANK_LIKELY,    /* the same with ", ", in a comment, or with numbers among the names */
    RANK_DELIMITED, /* rows with no header, rows with no number, or a header above ragged rows */
    RANK_ALIGNED,
    RANK_SHORT_ALIGNED,
    RANK_PROSE_LIKE,
    RANK_ONE_COLUMN,
    RANK_ONE_LINE,
    RANK_NONE,
};

enum { LOOKAHEAD = 8, CONVINCING_ROWS = 64, FEW_ROWS = 3, BINARY_PROBE = 1024 };

struct candidate {
    struct layout layout;
    enum rank rank;
    uint64_t end, lines; /* of the run of lines that are its own, and so start no other table */
    size_t rows;
};

struct search {
    struct splitter *splitter;
    struct layout_memory *memory;
    struct layout_hints hints;
    uint64_t start;
    bool has_content, saw_rows;
    struct candidate best;
};

/* Finds the next line that has the header's shape. Another header, or a few lines of other shapes, end
 * the search; `*ragged` then tells whether those looked like rows. */
static bool next_fit(struct splitter *splitter, char separator, const struct profile *header, uint64_t offset,
                     struct profile *row, bool *ragged) {
    bool aligned = splits_at_blanks(separator), lenient = aligned || header->kind == LINE_COMMENT;
    struct table_row cells;
    size_t patience = aligned ? FEW_ROWS : LOOKAHEAD;
    if (separator == ANY_BLANKS && header->kind == LINE_CONTENT && offset == header->next) patience = 1;
    for (; patience && profile_line(splitter, offset, separator, row, &cells); offset = row->next) {
        bool fits = row->count && profile_fits(header, row);
        if (row->kind == LINE_CONTENT && fits) return true;
        if (row->kind == LINE_COMMENT && header->kind == LINE_COMMENT && fits && !row->units) return false;
        if (row->kind != LINE_CONTENT) {
            patience -= lenient && row->kind == LINE_COMMENT;
        } else if (row->width > 1 || lenient || header->width == 1) {
            bool is_prose = aligned || row->spaced != header->spaced || row->sentence;
            bool outranks =
                header->spaced ? !row->spaced && !row->sentence : !is_prose && row->width > header->width;
            if (!aligned && outranks && profile_is_names(row)) return false;
            *ragged |= !is_prose && row->numbers;
            patience--;
        }
    }
    return false;
}

/* Moves the candidate's end over the records that have as many cells as its model. */
static void pass_rows(struct splitter *splitter, size_t most, struct candidate *candidate) {
    const struct layout *layout = &candidate->layout;
    struct table_row row;
    bool padded = false;
    for (uint64_t offset = layout->header.offset, lines = 0;
         candidate->rows < most && split_record(splitter, offset, layout->separator, &row) != SPLIT_END;) {
        if (offset == layout->model.offset) padded = row.padded && layout->header.spaced;
        if (offset >= layout->model.offset) {
            bool fits = row.count == layout->model.count && (row.padded || !padded);
            if (!fits && row.count > 1 && offset > layout->model.offset) return;
            candidate->rows += fits;
        }
        candidate->end = offset += row.length;
        candidate->lines = lines += row.lines;
    }
}

/* True if `upper` is a title, a setting or a log line that only happens to fit the names below it. */
static bool is_title(const struct search *search, char separator, const struct profile *upper,
                     const struct profile *names) {
    if (upper->sentence || (upper->spaced && !names->spaced)) return true;
    if (profile_filled(names) > profile_filled(upper) && upper->width < upper->count) return true;
    struct profile below;
    struct table_row row;
    if (!profile_line(search->splitter, names->next, separator, &below, &row) || below.kind != LINE_CONTENT)
        return false;
    uint64_t above_numbers = below.number_bits & names->word_bits;
    /* Otherwise the lower line may as well be a first row whose run has failed. */
    return above_numbers &&
           (names->offset != upper->next || profile_filled(upper) == 1 ||
            (upper->phrase && !names->phrase && !below.phrase && upper->count == 2) ||
            (search->hints.among_logs && above_numbers == names->word_bits && names->words > 1));
}

static bool is_units_row(const struct profile *header, const struct profile *line,
                         const struct profile *below) {
    if (!line->units || line->numbers || !below->numbers) return false;
    if (line->word_bits & below->word_bits)
        return line->units == line->words && (line->word_bits & below->number_bits);
    return profile_filled(line) < header->width || 2 * line->units >= line->words;
}

/* Takes the first row with a number as the model, where one comes soon. */
static enum rank rank_names(const struct search *search, struct layout *layout) {
    const struct profile *header = &layout->header;
    char separator = layout->separator;
    struct profile first = layout->model, below = first;
    bool ragged = false, in_comment = header->kind == LINE_COMMENT;
    for (size_t i = 0; !below.numbers && !in_comment && i < LOOKAHEAD; i++) {
        if (!next_fit(search->splitter, separator, header, below.next, &below, &ragged)) break;
        if (i == 0) layout->has_units = is_units_row(header, &first, &below);
        if (below.numbers && profile_fits(header, &below)) layout->model = below;
    }
    if (layout->has_units) layout->units = first;
    if (!layout->has_units && profile_is_names(&first) && is_title(search, separator, header, &first))
        return RANK_NONE;
    if (header->sentence && first.sentence) return RANK_NONE;
    if (!layout->model.numbers && (in_comment || (header->spaced && search->hints.among_logs)))
        return RANK_NONE;
    if (!layout->model.numbers) return header->spaced ? RANK_PROSE_LIKE : RANK_DELIMITED;
    return in_comment || header->spaced || header->sentence ? RANK_LIKELY : RANK_CERTAIN;
}

static enum rank rank_by_shape(struct search *search, struct layout *layout) {
    const struct profile *header = &layout->header;
    bool ragged = false, named = search->hints.column_count;
    bool has_row =
        next_fit(search->splitter, layout->separator, header, header->next, &layout->model, &ragged);
    if (!has_row) layout->model = (struct profile){0};
    if (profile_is_names(header)) {
        enum rank rank = has_row                               ? rank_names(search, layout)
                         : header->kind == LINE_COMMENT        ? RANK_NONE
                         : ragged && !header->spaced && !named ? RANK_DELIMITED
                                                               : RANK_ONE_LINE;
        layout->has_header = !named || layout->model.numbers;
        if (!layout->has_header) layout->model = *header;
        return rank;
    }
    if (header->kind == LINE_COMMENT) return RANK_NONE;
    /* Names such as 1, 2, 4, as a pivot has, are told by a word that stands above a number. */
    layout->has_header = !named && !header->sentence && !header->labelled &&
                         (header->word_bits & layout->model.number_bits) &&
                         header->word_bits < (header->number_bits & -header->number_bits);
    if (layout->has_header) return RANK_LIKELY;
    bool continues = has_row && !profile_is_names(&layout->model);
    search->saw_rows |= !header->spaced && !header->sentence && !splits_at_blanks(layout->separator);
    layout->model = *header;
    if (named && (header->width - header->lead > search->hints.column_count ||
                  header->count < search->hints.column_count))
        return RANK_ONE_LINE;
    if (!continues) return named ? RANK_ONE_COLUMN : RANK_ONE_LINE;
    return header->spaced && !named ? RANK_PROSE_LIKE : RANK_DELIMITED;
}

/* Words with blanks between them are everywhere, so only numbers make them a table. */
static enum rank rank_aligned(struct splitter *splitter, struct candidate *candidate) {
    const struct layout *layout = &candidate->layout;
    const struct profile *model = &layout->model;
    if (!model->numbers || 2 * (model->numbers + model->absent) + 2 * (model->count > 2) < model->count)
        return RANK_NONE;
    struct profile below = *model;
    bool ragged = false;
    size_t rows = 1;
    while (rows < FEW_ROWS &&
           next_fit(splitter, layout->separator, &layout->header, below.next, &below, &ragged) &&
           (below.number_bits & model->number_bits))
        rows++;
    if (!layout->has_header)
        return model->words > model->numbers ? RANK_NONE : rows > 1 ? RANK_PROSE_LIKE : RANK_ONE_LINE;
    if (layout->header.numbers || layout->header.sentence) return RANK_NONE;
    if (rows == FEW_ROWS) return RANK_ALIGNED;
    bool is_prose =
        layout->separator == ANY_BLANKS && model->words >= model->numbers && (rows == 1 || model->sentence);
    return is_prose ? RANK_NONE : RANK_SHORT_ALIGNED;
}

static enum rank rank_one_column(const struct search *search, const struct layout *layout, enum rank rank) {
    const struct profile *header = &layout->header;
    if (header->sentence || header->count > 2) return RANK_NONE;
    if (layout->model.numbers)
        return layout->has_header || search->hints.column_count ? RANK_ONE_COLUMN : RANK_ONE_LINE;
    bool stands_alone = !search->hints.among_logs && !layout->skipped && !header->phrase;
    return stands_alone && rank != RANK_NONE ? RANK_ONE_LINE : RANK_NONE;
}

static bool profile_header(struct search *search, uint64_t offset, char separator, struct profile *header) {
    const struct layout_memory *memory = search->memory;
    struct text view = window_from(&search->splitter->window, offset);
    struct table_row row;
    if (separator != memory->separator || view.length < memory->line.length ||
        memcmp(view.data, memory->line.data, memory->line.length) != 0)
        return profile_line(search->splitter, offset, separator, header, &row);
    *header = memory->profile;
    header->offset = offset, header->next = offset + memory->line.length;
    return true;
}

static void remember_header(struct search *search, const struct layout *layout) {
    struct layout_memory *memory = search->memory;
    struct text view = window_from(&search->splitter->window, layout->header.offset);
    size_t length = layout->header.next - layout->header.offset;
    if (view.length < length || view.data[length - 1] != '\n') return;
    memory->line.length = 0, memory->separator = layout->separator, memory->profile = layout->header;
    buffer_append(&memory->line, view.data, length);
}

/* `layout` has the place and the separator to try. */
static void consider(struct search *search, struct layout layout, uint64_t offset, bool one_column,
                     struct candidate *best) {
    const struct profile *header = &layout.header;
    if (!profile_header(search, offset, layout.separator, &layout.header) || !header->width ||
        (header->width == 1) != one_column || (header->kind == LINE_COMMENT && search->hints.column_count))
        return;
    enum rank rank = rank_by_shape(search, &layout);
    struct candidate candidate = {.layout = layout, .rank = rank};
    if (one_column)
        candidate.rank = rank_one_column(search, &layout, rank);
    else if (rank != RANK_NONE && splits_at_blanks(layout.separator))
        candidate.rank = rank_aligned(search->splitter, &candidate);
    if (candidate.rank < best->rank) *best = candidate;
}

static void consider_delimited(struct search *search, struct layout place, uint64_t offset, struct text line,
                               struct candidate *best) {
    static const char separators[] = "\t;,|";
    bool present[4];
    for (size_t i = 0; i < 4; i++) present[i] = memchr(line.data, separators[i], line.length);
    if (present[0] && (memmem(line.data, line.length, ",\t", 2) || memmem(line.data, line.length, ";\t", 2)))
        present[0] = false;
    if (present[3] && memmem(line.data, line.length, "||", 2)) present[3] = false;
    for (size_t i = 0; i < 4 && best->rank != RANK_CERTAIN; i++)
        if (present[i]) place.separator = separators[i], consider(search, place, offset, false, best);
}

static void consider_undelimited(struct search *search, struct layout place, uint64_t offset,
                                 struct text line, struct candidate *best) {
    (void)line;
    place.separator = WIDE_BLANKS, consider(search, place, offset, false, best);
    place.separator = ANY_BLANKS, consider(search, place, offset, false, best);
    place.separator = ',', consider(search, place, offset, true, best);
}

typedef void considerer(struct search *, struct layout, uint64_t, struct text, struct candidate *);

/* Tries each line in turn until one has the rank `enough`. False if a line is too long. */
static bool search_lines(struct search *search, considerer *consider_line, enum rank enough) {
    struct layout place = {.line = 1};
    struct line line;
    for (uint64_t offset = search->start; window_line(&search->splitter->window, offset, &line);) {
        if (line.too_long && !search->hints.among_logs) return false;
        bool has_content = line_kind_of(line.text, ',') == LINE_CONTENT;
        struct candidate found = {.rank = RANK_NONE};
        place.below_rows = search->saw_rows;
        search->has_content |= has_content;
        consider_line(search, place, offset, line.text, &found);
        if (found.rank > enough && found.rank < RANK_ONE_COLUMN && found.layout.model.count)
            pass_rows(search->splitter, found.rank == RANK_LIKELY ? CONVINCING_ROWS : SIZE_MAX, &found);
        if (found.rank < search->best.rank) search->best = found;
        if (found.rank <= enough || (found.rank == RANK_LIKELY && found.rows == CONVINCING_ROWS)) break;
        offset = found.lines ? found.end : line.next;
        place.line += found.lines ? found.lines : 1;
        place.skipped += found.lines ? found.lines : has_content;
    }
    return true;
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

const char *layout_find(struct splitter *splitter, struct layout_memory *memory, struct layout_hints hints,
                        struct layout *layout) {
    struct text head = window_from(&splitter->window, 0);
    const char *refusal = refuse_bytes(head);
    if (refusal) return refusal;
    struct search search = {.splitter = splitter, .memory = memory, .hints = hints, .best.rank = RANK_NONE};
    search.start = text_skip(&head, "\xef\xbb\xbf") ? 3 : 0;
    if (!search_lines(&search, consider_delimited, RANK_CERTAIN)) return "it has a line longer than 4 MiB";
    if (search.best.rank > RANK_ALIGNED) search_lines(&search, consider_undelimited, RANK_ALIGNED);
    *layout = search.best.layout;
    if (search.best.rank == RANK_CERTAIN) remember_header(&search, layout);
    if (search.best.rank != RANK_NONE) return NULL;
    struct table_row row;
    if (split_record(splitter, search.start, ',', &row) == SPLIT_TOO_WIDE)
        return "it has more than 10000 columns";
    return search.has_content ? "no table was found in it" : "it is empty";
}
