/* compute.h: adds a column for each formula of `compute`. A formula that fails leaves its cell empty. */
#ifndef QSWEEP_READERS_COMPUTE_H
#define QSWEEP_READERS_COMPUTE_H

#include "common/readers/reader.h"

/* It owns `inner`, even where it fails. A formula that is no expression is a mistake. */
struct table_reader *compute_reader_new(struct arena *arena, struct table_reader *inner, struct error *err);
/* The columns that the reading's formulas use, without those that they make. */
struct strings compute_inputs(struct arena *arena, const struct reading *reading);
/* Calls `visit` for each column whose numbers, with a unit, a formula has used in the source at hand. */
void compute_visit_units(const struct table_reader *base,
                         void (*visit)(void *context, size_t column, struct text unit), void *context);

#endif
