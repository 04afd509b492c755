/* convert.h: gives the numbers of a column in the unit that `units` asks for. */
#ifndef QSWEEP_READERS_CONVERT_H
#define QSWEEP_READERS_CONVERT_H

#include "common/readers/reader.h"

/* The unit that the reading asks for, or NULL. */
const char *wanted_unit(const struct reading *reading, const char *column);
/* Replaces a number, whose unit is its own or else `unit`, by a bare one in `wanted`. Leaves other cells as
 * they are. False, with a fault in the reader's notes, if its unit does not convert. */
bool convert_cell(struct table_reader *reader, uint64_t line, const char *column, struct text unit,
                  struct text *cell, struct buffer *scratch);
/* The position of the column that has the unit of another, as time_unit has for real_time; or -1. */
long unit_column_of(struct strings columns, size_t column);
/* True if the two measure the same thing in other amounts, as us and ms do. */
bool units_differ_in_scale(struct text a, struct text b);

#endif
