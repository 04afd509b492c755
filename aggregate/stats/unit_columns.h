/* unit_columns.h: result columns that give the unit of others, as time_unit does for real_time. */
#ifndef QSWEEP_AGGREGATE_STATS_UNIT_COLUMNS_H
#define QSWEEP_AGGREGATE_STATS_UNIT_COLUMNS_H

#include "aggregate/stats/levels.h"

/* True if `column` is named as the unit of one of `results`, or just as a unit. */
bool is_a_unit_column(const char *column, struct strings results);
/* True if the names show that `column` has the unit of `metric`. */
bool unit_column_belongs(const char *column, const char *metric);
/* True if the name does not say which columns it is about. */
bool unit_column_is_bare(const char *column);

struct conversion {
    uint32_t level;
    double factor;
};
/* Replaces each unit by the smallest one among them that measures the same thing. Returns, for each former
 * level, its new one and what its values are multiplied by. */
struct conversion *units_unify(struct arena *arena, struct arena *scratch, struct levels *units);

#endif
