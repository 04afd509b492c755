#include "common/readers/text/scan.h"

#include "common/base/byte_masks.h"

enum { ESCAPE = 0x1b };

/* A bit for each of STEP bytes. `low` has the space and the control characters. */
struct masks {
    unsigned separators, commas, quotes, low;
};

static inline struct masks classify(step_bytes bytes, char separator) {
    return (struct masks){.separators = mask_of(bytes_equal(bytes, separator)),
                          .commas = mask_of(bytes_equal(bytes, ',')),
                          .quotes = mask_of(bytes_equal(bytes, '"')),
                          .low = mask_of(bytes_up_to(bytes, ' '))};
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* Takes blanks and quotes off the cells. False if there is a quote anywhere else. */
static __attribute__((noinline)) bool strip_cells(struct scan_space *space, uint32_t quotes,
                                                  struct table_row *row) {
    bool needs_care = false;
    for (size_t i = 0; i < row->count; i++) {
        const char *from = row->data + space->starts[i], *to = row->data + space->starts[i + 1] - 1;
        if (row->padded) {
            while (from < to && is_blank(*from)) from++;
            while (from < to && is_blank(to[-1])) to--;
        }
        if (*from == '"' && to - from >= 2 && to[-1] == '"') {
            from++;
            to--;
            quotes -= 2;
            needs_care |= ((unsigned char)*from <= ' ') | ((unsigned char)to[-1] <= ' ');
        }
        space->cells[i] = (struct text){from, (size_t)(to - from)};
    }
    row->cells = space->cells;
    row->needs_care = needs_care;
    return quotes == 0;
}

/* The same for a line in which each cell is in quotes, and no blank stands beside one. */
static bool strip_quotes(struct scan_space *space, struct table_row *row) {
    const char *data = row->data;
    size_t count = row->count, start = 0;
    long misfits = 0, lengths = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        size_t next = space->starts[i + 1];
        long length = (long)(next - start) - 3;
        lengths |= length;
        misfits |= data[start] ^ '"';
        misfits |= data[next - 2] ^ '"';
        space->cells[i] = (struct text){data + start + 1, (size_t)length};
        start = next;
    }
    row->cells = space->cells;
    return !misfits && lengths >= 0;
}

/* The same where quotes hold separators or doubled quotes, for a line with no blanks around its cells. */
static bool unquote_cells(struct scan_space *space, char separator, struct table_row *row) {
    const char *at = row->data, *end = at + space->starts[row->count] - 1;
    char *to = space->unquoted;
    if (row->length + STEP > sizeof space->unquoted) return false;
    row->count = row->commas = 0;
    row->needs_care = true;
    row->padded = false;
    /* The cells in front of the first quote need no copy. */
    const char *quote = separator == ',' ? memchr(at, '"', (size_t)(end - at)) : NULL;
    for (const char *next; quote && (next = row->data + space->starts[row->count + 1]) <= quote; at = next) {
        if (next - 1 > at && (is_blank(*at) || is_blank(next[-2]))) return false;
        space->cells[row->count++] = (struct text){at, (size_t)(next - 1 - at)};
    }
    for (; at <= end; at++) {
        char *cell = to;
        if (is_blank(*at) && *at != separator) return false;
        if (*at == '"') {
            for (at++; at < end && (*at != '"' || at[1] == '"'); at += 1 + (*at == '"'))
                row->commas += (*to++ = *at) == ',';
            if (at++ >= end || (at < end && *at != separator)) return false;
        }
        for (; at < end && *at != separator; at++) {
            if (*at == '"') return false;
            row->commas += (*to++ = *at) == ',';
        }
        if (at > row->data && is_blank(at[-1]) && at[-1] != separator) return false;
        space->cells[row->count++] = (struct text){cell, (size_t)(to - cell)};
        *to++ = '\0';
    }
    return true;
}

static inline bool borders_cell(const char *data, size_t at, char separator) {
    char after = data[at + 1];
    return at == 0 || data[at - 1] == separator || after == separator || after == '\n' || after == '\r';
}

struct line_marks {
    uint32_t quotes, commas;
    bool padded, has_blank_by_quote;
};

/* Looks at the blanks among `low`, and returns the bit of the first line end, NUL or colour code, or 0. */
static inline unsigned find_end(const char *data, size_t at, unsigned low, char separator,
                                struct line_marks *marks) {
    for (; low; low &= low - 1) {
        size_t position = at + (size_t)__builtin_ctz(low);
        char byte = data[position];
        if (byte == '\n' || byte == '\r' || byte == '\0' || byte == ESCAPE) return low & -low;
        marks->has_blank_by_quote |= data[position + 1] == '"' || (position && data[position - 1] == '"');
        marks->padded |= is_blank(byte) && borders_cell(data, position, separator);
    }
    return 0;
}

static inline __attribute__((always_inline)) bool scan(struct text view, char separator,
                                                       struct scan_space *space, struct table_row *row) {
    const char *data = view.data;
    uint16_t *starts = space->starts;
    struct line_marks marks = {0};
    place_vector base = {0};
    size_t at = 0;
    unsigned stop = 0;
    for (*starts++ = 0; !stop; at += STEP, base += STEP) {
        struct masks masks = classify(step_at(data + at), separator);
        unsigned low = separator == ',' ? masks.low : masks.low & ~masks.separators;
        if (low && (stop = find_end(data, at, low, separator, &marks))) {
            masks.separators &= stop - 1;
            masks.quotes &= stop - 1;
            masks.commas &= stop - 1;
        }
        starts = list_places(starts, masks.separators, base);
        marks.quotes += count_bits(masks.quotes);
        if (separator != ',') marks.commas += count_bits(masks.commas);
        if (at > LONGEST_SCANNED) return false;
    }
    size_t end = at - STEP + (size_t)__builtin_ctz(stop);
    uint32_t length = *starts = (uint16_t)(end + 1);
    if (data[end] != '\n') length = data[end] == '\r' ? length + (data[end + 1] == '\n') : UINT32_MAX;
    if (length > view.length || starts > space->starts + MOST_COLUMNS) return false;
    *row = (struct table_row){.data = data,
                              .starts = space->starts,
                              .count = (size_t)(starts - space->starts),
                              .length = length,
                              .lines = 1,
                              .commas = marks.commas,
                              .padded = marks.padded};
    if (!marks.quotes && !marks.padded) return true;
    bool is_all_quoted = *data == '"' && marks.quotes == 2 * row->count && !marks.has_blank_by_quote;
    return (is_all_quoted && strip_quotes(space, row)) || strip_cells(space, marks.quotes, row) ||
           unquote_cells(space, separator, row);
}

static __attribute__((noinline)) bool scan_other(struct text view, char separator, struct scan_space *space,
                                                 struct table_row *row) {
    return scan(view, separator, space, row);
}

bool scan_record(struct text view, char separator, struct scan_space *space, struct table_row *row) {
    return separator == ',' ? scan(view, ',', space, row) : scan_other(view, separator, space, row);
}
