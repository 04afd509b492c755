/* point_table.h: a row for each point of some ledgers, with its values and its state. */
#ifndef QSWEEP_STATUS_POINT_TABLE_H
#define QSWEEP_STATUS_POINT_TABLE_H

#include "common/store/columns.h"
#include "common/store/state.h"
#include "common/table/filter.h"
#include "runner/status/views.h"

struct point_table {
    struct strings columns; /* those that are shown */
    struct text *cells;     /* the last row that was made */
    /* Private: */
    struct arena *arena;
    struct point_column *sources; /* of the shown columns, then of those that only --where names */
    size_t source_count, first_value;
    struct strings value_names;
    struct filter filter;
    size_t *filtered;                /* the column of each condition */
    const struct point_list *mapped; /* the list that `positions` is for */
    long *positions;
    struct point_columns known;
    bool needs_records, changes_store;
    struct attempt_file file;
    struct error failure;
};

/* An unknown column in --where is a mistake, and so are two conditions with a comma between them. */
int point_table_open(struct arena *arena, struct strings where, const struct view_ledger *ledgers,
                     size_t count, struct point_table *table, struct error *err);
/* For a command that changes a store, where a typing error must not choose the points: a value in --where
 * that no point has is a mistake, and != selects no point that lacks the parameter. Takes the ledgers that
 * the table was opened with. */
int point_table_check_values(struct point_table *table, const struct view_ledger *ledgers, size_t count,
                             struct error *err);
/* Fills `cells` from `scratch`. False if the point does not count, or if --where or the path leaves it out.
 */
bool point_table_row(struct arena *scratch, struct point_table *table, const struct view_ledger *from,
                     const struct entry *entry, struct verdict *verdict);
/* Fails if a record that --where needed could not be read. */
int point_table_close(struct point_table *table, struct error *err);

#endif
