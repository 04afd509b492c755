/* format_1.h: gives a plan of store format 1 what later plans record. */
#ifndef QSWEEP_STORE_FORMAT_1_H
#define QSWEEP_STORE_FORMAT_1_H

#include "common/store/plan.h"

void format_1_complete_plan(struct arena *arena, struct plan *plan);

#endif
