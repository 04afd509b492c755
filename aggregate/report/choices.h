/* choices.h: the columns among whose values a report names the best. A block size is such a choice. The size
 * of the problem is none: the smallest would always take the least time. */
#ifndef QSWEEP_AGGREGATE_REPORT_CHOICES_H
#define QSWEEP_AGGREGATE_REPORT_CHOICES_H

#include "aggregate/report/layout.h"
#include "aggregate/stats/best.h"

/* The varying parameters, resources and toolchains whose names do not speak of the problem. */
struct strings choices_guess(struct arena *arena, const struct layout *layout);
/* For a layout that is a matrix: its two columns, less one that states the problem. */
struct strings choices_of_matrix(struct arena *arena, const struct layout *layout);

struct ranked {
    enum standing *standings; /* for each group; NULL if there is nothing to choose among, or no direction */
    bool needs_direction;
    struct strings chosen, held; /* the varying columns, less their followers */
    bool *is_chosen, *is_held;   /* the same for each column */
};
/* As `summary --best` ranks them. Choices that do not vary are ignored. */
struct ranked choices_rank(struct arena *arena, const struct layout *layout, size_t metric,
                           struct strings choices);
/* Such as "block and unroll for each bytes". */
const char *choices_describe(struct arena *arena, const struct ranked *ranked);

#endif
