/* selection.h: which series of the stores are read, with the copies of one store taken as one. */
#ifndef QSWEEP_AGGREGATE_SELECT_SELECTION_H
#define QSWEEP_AGGREGATE_SELECT_SELECTION_H

#include "aggregate/select/inputs.h"
#include "aggregate/select/series.h"
#include "common/table/filter.h"

struct selection {
    struct chosen_series *series; /* in natural order of sweep, site, partition, toolchain and label */
    size_t count;
    size_t pooled_labels; /* how many labels @previous:N chose, if that is more than one; else 0 */
    struct strings remarks, problems;
};

/* What a path with no @ reads. Neither has runs with a profiler. */
enum runs_read { CURRENT_RUNS, EVERY_RUN };

/* Fails if a selector matches nothing, or if revisions would be mixed unasked. */
int selection_make(struct arena *arena, const struct inputs *inputs, const struct filter *filter,
                   enum runs_read runs, struct selection *selection, struct error *err);

#endif
