#include "common/readers/layout.h"

#include "common/readers/rank.h"

enum { CONVINCING_ROWS = 64, BINARY_PROBE = 1024 };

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
    bool has_content, saw_rows, needs_expected;
    struct candidate best;
};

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
    if (length == 0 || view.length < length || view.data[length - 1] != '\n') return;
    memory->line.length = 0, memory->separator = layout->separator, memory->profile = layout->header;
    buffer_append(&memory->line, view.data, length);
}

bool layout_split_header(struct splitter *splitter, const struct layout *layout, struct table_row *row) {
    struct profile header;
    if (layout->header.kind == LINE_COMMENT)
        return profile_line(splitter, layout->header.offset, layout->separator, &header, row);
    return split_record(splitter, layout->header.offset, layout->separator, row) == SPLIT_ROW;
}

static bool has_expected_name(struct search *search, const struct layout *layout) {
    struct table_row row = {0};
    if (!layout_split_header(search->splitter, layout, &row)) return false;
    for (size_t i = 0; i < search->hints.expected.count; i++)
        for (size_t j = 0; j < row.count; j++)
            if (text_is(row_cell(&row, j), search->hints.expected.items[i])) return true;
    return false;
}

/* `layout` has the place and the separator to try. */
static void consider(struct search *search, struct layout layout, uint64_t offset, bool one_column,
                     struct candidate *best) {
    const struct profile *header = &layout.header;
    if (!profile_header(search, offset, layout.separator, &layout.header) || !header->width ||
        (header->width == 1) != one_column || (header->kind == LINE_COMMENT && search->hints.column_count))
        return;
    if (search->needs_expected && (header->numbers || !has_expected_name(search, &layout))) return;
    enum rank rank = rank_layout(search->splitter, search->hints, &layout);
    if (rank < best->rank) *best = (struct candidate){.layout = layout, .rank = rank};
    search->saw_rows |= header->kind == LINE_CONTENT && header->numbers && !layout.has_header &&
                        !header->spaced && !header->sentence && !splits_at_blanks(layout.separator);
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
    if (!text_trim(line).length) return;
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

static bool search_table(struct search *search) {
    if (!search_lines(search, consider_delimited, RANK_CERTAIN)) return false;
    if (search->best.rank > RANK_ALIGNED) search_lines(search, consider_undelimited, RANK_ALIGNED);
    return true;
}

/* Log lines above a table may look like a table themselves. */
static void prefer_expected(struct search *search) {
    if (!search->hints.expected.count || search->best.rank == RANK_NONE ||
        has_expected_name(search, &search->best.layout))
        return;
    struct search again = {search->splitter, search->memory,         search->hints,
                           search->start,    .needs_expected = true, .best.rank = RANK_NONE};
    if (search_table(&again) && again.best.layout.has_header && again.best.layout.model.numbers)
        search->best = again.best;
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
    if (!search_table(&search)) return "it has a line longer than 4 MiB";
    prefer_expected(&search);
    *layout = search.best.layout;
    if (search.best.rank == RANK_CERTAIN) remember_header(&search, layout);
    if (search.best.rank != RANK_NONE) return NULL;
    struct table_row row;
    if (split_record(splitter, search.start, ',', &row) == SPLIT_TOO_WIDE)
        return "it has more than 10000 columns";
    return search.has_content ? "no table was found in it" : "it is empty";
}
