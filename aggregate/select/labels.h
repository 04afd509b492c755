/* labels.h: @latest, @previous and @previous:N, which choose labels by the order of their submission. */
#ifndef QSWEEP_AGGREGATE_SELECT_LABELS_H
#define QSWEEP_AGGREGATE_SELECT_LABELS_H

#include "common/base/text.h"

struct dated_label {
    const char *name;
    const char *created; /* as in a plan */
};

/* True for latest, previous and previous:N, whatever N is. */
bool selector_is_relative(const char *selector);
/* The labels that such a selector chooses. A label may be given more than once, and its first date counts.
 * It is a mistake if there is none to choose. Reorders `labels`. */
int labels_choose(struct arena *arena, const char *selector, struct dated_label *labels, size_t count,
                  struct strings *chosen, struct error *err);

#endif
