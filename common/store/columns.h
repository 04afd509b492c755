/* columns.h: the values of the known columns for one point. */
#ifndef QSWEEP_STORE_COLUMNS_H
#define QSWEEP_STORE_COLUMNS_H

#include "common/store/ledger.h"
#include "common/table/known_columns.h"

/* True if the column's value for a point can be known only from its record. */
bool column_needs_record(enum field field);
/* True if the column has one value for a whole series, which series_column gives. */
static inline bool column_is_of_series(enum field field) {
    return field < FIELD_COUNT && known_columns[field].source == FROM_SERIES;
}
const char *series_column(const struct store *store, const struct series_key *key, enum field field);

/* The known columns of one point after another, for one thread. */
struct point_columns {
    struct text values[FIELD_COUNT]; /* valid until the next call; empty where there is no value */
    struct point_columns_state *state;
};

struct point_columns point_columns_make(struct arena *arena);
/* start_time, elapsed_s and kept_in cost more than the others, so they stay empty until they are asked for.
 * This also fills them in for the point at hand. */
void point_columns_want(struct point_columns *columns, enum field field);
/* Fills in what the ledger knows: all but the times and the point's own facts. */
void point_columns_take(struct point_columns *columns, const struct ledger *ledger,
                        const struct entry *entry);
/* Then adds the point's record, which must last as long as the values are used. */
void point_columns_add_record(struct point_columns *columns, const struct record *record);
/* Or reads that record through `file`, if the point has one, and adds it. */
int point_columns_fetch(struct point_columns *columns, struct attempt_file *file, struct error *err);

#endif
