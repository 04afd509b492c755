#include "common/table/scan.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { STEP = 16 };

/* A bit for each of STEP bytes. `low` has the space and the control characters. */
struct masks {
    unsigned separators, commas, quotes, low;
};

static inline struct masks classify(const char *bytes, char separator) {
#ifdef __SSE2__
    __m128i all = _mm_loadu_si128((const __m128i *)bytes);
    __m128i low = _mm_cmpeq_epi8(_mm_subs_epu8(all, _mm_set1_epi8(' ')), _mm_setzero_si128());
    return (struct masks){.separators =
                              (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi8(separator))),
                          .commas = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi8(','))),
                          .quotes = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi8('"'))),
                          .low = (unsigned)_mm_movemask_epi8(low)};
#else
    struct masks masks = {0};
    for (unsigned i = 0; i < STEP; i++) {
        masks.separators |= (unsigned)(bytes[i] == separator) << i;
        masks.commas |= (unsigned)(bytes[i] == ',') << i;
        masks.quotes |= (unsigned)(bytes[i] == '"') << i;
        masks.low |= (unsigned)((unsigned char)bytes[i] <= ' ') << i;
    }
    return masks;
#endif
}

/* For each byte of a mask, its bits' positions plus one, so that cells are listed without a branch. */
typedef uint32_t four_positions __attribute__((vector_size(16), aligned(4), may_alias));
static uint32_t bit_positions[256][8];
static uint8_t bit_counts[256];

__attribute__((constructor)) static void list_bit_positions(void) {
    for (unsigned mask = 0; mask < 256; mask++)
        for (unsigned bit = 0; bit < 8; bit++)
            if (mask >> bit & 1) bit_positions[mask][bit_counts[mask]++] = bit + 1;
}

static inline uint32_t *list_starts(uint32_t *starts, unsigned mask, uint32_t base) {
    const four_positions *positions = (const four_positions *)bit_positions[mask];
    ((four_positions *)starts)[0] = positions[0] + base;
    ((four_positions *)starts)[1] = positions[1] + base;
    return starts + bit_counts[mask];
}

static inline uint32_t count_bits(unsigned mask) {
    return (uint32_t)bit_counts[mask & 0xff] + bit_counts[mask >> 8];
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* Takes blanks and quotes off the cells. False if there is a quote anywhere else. */
static bool strip_cells(struct scan_space *space, uint32_t quotes, struct table_row *row) {
    bool needs_care = false;
    for (size_t i = 0; i < row->count; i++) {
        const char *from = row->data + space->starts[i], *to = row->data + space->starts[i + 1] - 1;
        if (row->padded) {
            while (from < to && is_blank(*from)) from++;
            while (from < to && is_blank(to[-1])) to--;
        }
        if (*from == '"' && to - from >= 2 && to[-1] == '"') {
            from++, to--, quotes -= 2;
            needs_care |= ((unsigned char)*from <= ' ') | ((unsigned char)to[-1] <= ' ');
        }
        space->cells[i] = (struct text){from, (size_t)(to - from)};
    }
    row->cells = space->cells, row->needs_care = needs_care;
    return quotes == 0;
}

static inline bool borders_cell(const char *data, uint32_t at, char separator) {
    char after = data[at + 1];
    return at == 0 || data[at - 1] == separator || after == separator || after == '\n' || after == '\r';
}

static inline __attribute__((always_inline)) bool scan(struct text view, char separator,
                                                       struct scan_space *space, struct table_row *row) {
    const char *data = view.data;
    uint32_t *starts = space->starts, end = UINT32_MAX, quotes = 0, commas = 0;
    bool has_blanks = false, padded = false;
    *starts++ = 0;
    for (uint32_t at = 0; end == UINT32_MAX; at += STEP) {
        struct masks masks = classify(data + at, separator);
        unsigned inside = 0xffff;
        for (unsigned low = masks.low & ~masks.separators; low; low &= low - 1) {
            uint32_t position = at + (uint32_t)__builtin_ctz(low);
            if (data[position] == '\n' || data[position] == '\r') {
                end = position, inside = ~low & (low - 1);
                break;
            }
            if (data[position] == '\0') return false;
            has_blanks = true;
            padded |= is_blank(data[position]) && borders_cell(data, position, separator);
        }
        starts = list_starts(starts, masks.separators & inside & 0xff, at);
        starts = list_starts(starts, (masks.separators & inside) >> 8, at + 8);
        if (masks.quotes) quotes += count_bits(masks.quotes & inside);
        if (separator != ',') commas += count_bits(masks.commas & inside);
        if (starts - space->starts > MOST_COLUMNS) return false;
    }
    *starts = end + 1;
    uint32_t length = end + 1 + (data[end] == '\r' && data[end + 1] == '\n');
    if (length > view.length) return false;
    *row = (struct table_row){.data = data,
                              .starts = space->starts,
                              .count = (size_t)(starts - space->starts),
                              .length = length,
                              .lines = 1,
                              .commas = commas,
                              .has_blanks = has_blanks,
                              .padded = padded};
    return !(quotes || padded) || strip_cells(space, quotes, row);
}

bool scan_record(struct text view, char separator, struct scan_space *space, struct table_row *row) {
    return separator == ',' ? scan(view, ',', space, row) : scan(view, separator, space, row);
}
