/* own_columns.h: the columns of qsweep's own answers, listed once. They also tell such a table among inputs.
 */
#ifndef QSWEEP_AGGREGATE_SELECT_OWN_COLUMNS_H
#define QSWEEP_AGGREGATE_SELECT_OWN_COLUMNS_H

#define STATISTIC_NAMES "count", "min", "median", "mean", "stddev", "max"
#define COMPARISON_COLUMNS "metric", "old", "new", "ratio", "verdict"
#define HISTORY_COLUMNS "metric", "label", "date", "commit", "before", "after", "ratio", "verdict"
#define OUTLIER_COLUMNS "metric", "median", "typical", "ratio", "fellows"

#endif
