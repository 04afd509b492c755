/* own_columns.h: columns that qsweep's own tables have, by which one is known among the inputs. */
#ifndef QSWEEP_AGGREGATE_SELECT_OWN_COLUMNS_H
#define QSWEEP_AGGREGATE_SELECT_OWN_COLUMNS_H

#define STATISTIC_NAMES "count", "min", "median", "mean", "stddev", "max"
#define COMPARISON_COLUMNS "metric", "old", "new", "ratio", "verdict"

#endif
