/* names.h: names for a table's columns, from a header that may leave some out or repeat them. */
#ifndef QSWEEP_READERS_NAMES_H
#define QSWEEP_READERS_NAMES_H

#include "common/base/text.h"

/* The written names end in NULs. Empty and repeated ones become column_3 and time_2. */
struct strings name_columns(struct arena *arena, const struct text *written, size_t count);

#endif
