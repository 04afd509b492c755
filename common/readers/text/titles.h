/* titles.h: the lines above each repeat of a header. Blocks under differing titles are different
 * measurements, unless a context column tells them apart. */
#ifndef QSWEEP_READERS_TITLES_H
#define QSWEEP_READERS_TITLES_H

#include "common/base/text_id.h"
#include "common/readers/text/table.h"

enum { LOWEST_LINES = 4, TITLE_LINES = LOWEST_LINES + 2, MOST_CONTEXTS = 32 };

/* The last lines of the last paragraph and then its first two, the lowest first. */
struct title {
    struct line_place places[TITLE_LINES];
    uint64_t ids[TITLE_LINES];
    uint64_t kinds[TITLE_LINES]; /* of the text up to the end of the first word, less its digits */
    size_t count;                /* of all its lines */
};

/* Starts zeroed. */
struct titles {
    struct title current;
    bool paragraph_has_ended, has_context;
    uint64_t context_ids[MOST_CONTEXTS]; /* of each context's value */
    uint32_t matched;                    /* a bit for each context that has matched since the last row */
    bool has_lost_context;               /* one has matched twice there, with differing values */
    struct line_place context_place;     /* of the last line that a context matched */
    bool is_context_new;                 /* that line stands below the last header */
    bool last_had_context;               /* the last block had such a line */
    size_t last_count;                   /* and this many other lines in its title */
    struct arena arena;
    struct id_map contexts;
    struct title *firsts; /* for each of those */
    size_t first_count;
};

void titles_clear(struct titles *titles);
/* True for a line with several fractions. */
bool holds_results(struct text line);
/* A line of results with no word is a row of another table, and is left out. */
void titles_add_line(struct titles *titles, const struct clean_line *line);
/* The last line of the title so far, even if a context has taken it; or none. */
static inline struct line_place titles_nearest(const struct titles *titles) {
    if (titles->current.count) return titles->current.places[0];
    return titles->is_context_new ? titles->context_place : (struct line_place){0};
}
static inline void titles_pass_row(struct titles *titles) {
    titles->current.count = 0;
    titles->matched = 0;
}
/* True if the line starts as the one right above the first block does. */
bool titles_start_alike(const struct titles *titles, struct text line);
/* Takes the line's values, and returns true, if a context's pattern matches it. */
bool titles_take_context(struct titles *titles, const struct patterns *contexts,
                         const struct clean_line *line);
/* At a header. False, with the two lines that differ, if an earlier block had another title. */
bool titles_agree(struct titles *titles, struct cutter *cutter, struct line_place *own,
                  struct line_place *earlier);

#endif
