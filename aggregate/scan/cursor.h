/* cursor.h: one thread's way through the parts of a dataset: their tags, their columns, their rows. */
#ifndef QSWEEP_AGGREGATE_SCAN_CURSOR_H
#define QSWEEP_AGGREGATE_SCAN_CURSOR_H

#include "aggregate/scan/findings.h"
#include "aggregate/select/tagger.h"

/* Where the part at hand has a column. */
struct binding {
    enum { BOUND_NOWHERE, BOUND_TO_TAG, BOUND_TO_CELL } kind;
    size_t position;
};

struct cursor {
    size_t part;
    const struct chosen_series *series; /* NULL for a plain file */
    const struct text *tags;            /* one for each of the dataset's tag columns */
    struct strings results;             /* the names of a row's cells in the combined table */
    struct table_reader *table;         /* for the units, the line and the decimal commas */
    uint64_t shape;                     /* changes whenever `series` or `results` may have */
    bool refused;                       /* a point that was taken as done gave no rows */
    bool keeps_totals;                  /* set by its user, who otherwise gets no row that adds up others */
    bool reads_all;                     /* likewise; without it, large JSON Lines give only their start */
    uint32_t piece;                     /* likewise, for the next part: as in a struct source */
    bool is_last_piece;
    bool needs_whole;           /* a piece had more than plain rows */
    struct explainer explainer; /* likewise, before the first part */
    /* Optional, likewise: called for a point once its tags are known, and before its output is opened. */
    void (*on_tags)(void *context, struct cursor *cursor);
    void *context;
    struct findings findings;
    bool filters_rows;
    struct cursor_state *state;
};

struct cursor *cursor_new(struct arena *arena, const struct dataset *data);
void cursor_free(struct cursor *cursor);
/* False if the part has no table, or --where rules it out. Either way, cursor_leave follows. */
bool cursor_enter(struct cursor *cursor, size_t part);
/* The same for a point that has a record and is not among the parts, to explain its output. */
bool cursor_enter_failed(struct cursor *cursor, const struct chosen_series *series,
                         const struct entry *entry);
bool cursor_next_slowly(struct cursor *cursor, struct table_row *row);
/* The quick case of cursor_next. */
static inline bool cursor_take_ready(struct cursor *cursor, struct table_row *row) {
    if (cursor->filters_rows || !table_reader_take_ready(cursor->table, row)) return false;
    cursor->findings.rows++;
    return true;
}
/* The next row that --where allows. */
static inline bool cursor_next(struct cursor *cursor, struct table_row *row) {
    return cursor_take_ready(cursor, row) || cursor_next_slowly(cursor, row);
}
void cursor_leave(struct cursor *cursor);
/* A tag that is not shown is found only where no result has its name. */
struct binding cursor_bind(struct cursor *cursor, const char *name);

#endif
