/* missing.h: tells which submitted points have no result, why, and what to do next. */
#ifndef QSWEEP_AGGREGATE_SELECT_MISSING_H
#define QSWEEP_AGGREGATE_SELECT_MISSING_H

#include "aggregate/select/series.h"

/* The series has missing points. */
const char *missing_describe(struct arena *arena, const struct chosen_series *series);

#endif
