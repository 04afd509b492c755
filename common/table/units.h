/* units.h: the prefixes of sizes, times and rates, such as KiB, ms and GB/s. */
#ifndef QSWEEP_TABLE_UNITS_H
#define QSWEEP_TABLE_UNITS_H

#include "common/base/text.h"

/* The number that a cell stands for: 2 kB gives 2000, 4KiB and 4k give 4096, and 5ms gives 0.005.
 * False if it is no number, or has a unit that is no size and no time. */
bool size_read(struct text cell, double *size);
/* What a value in the unit `from` is multiplied by to be in `to`. NaN if they measure different things. */
double unit_ratio(const char *from, const char *to);
/* The unit without its prefix, so that units with a ratio give the same text. */
const char *unit_family(struct arena *arena, const char *text);

#endif
