/* facts.h: what a job saw, of its node or of one point, by name. */
#ifndef QSWEEP_STORE_FACTS_H
#define QSWEEP_STORE_FACTS_H

#include "common/base/text.h"

struct fact {
    const char *name;
    struct text value; /* ends in a NUL */
};

/* Starts zeroed. */
struct facts {
    struct fact *items;
    size_t count;
};

/* NULL if it was not recorded. */
const struct text *facts_find(const struct facts *facts, const char *name);
/* "" if it was not recorded. */
const char *facts_string(const struct facts *facts, const char *name);
/* Replaces an earlier one of that name. */
void facts_set(struct arena *arena, struct facts *facts, struct text name, struct text value);

/* Collects the facts of one job after another. Most of them are those of the job before, and share its texts.
 * Starts as {{scratch}}. Every call must name the same `arena`, which gets the results. */
struct fact_collector {
    struct buffer items; /* the job's `count` facts, then those of the job before that may come again */
    size_t count;
    const struct facts *result; /* NULL if a fact has come since it was made */
};

void fact_collector_next_job(struct fact_collector *collector);
/* Replaces an earlier one of that name. */
void fact_collector_add(struct arena *arena, struct fact_collector *collector, struct text name,
                        struct text value);
/* The job's facts so far. It is the same pointer until the next one is added. */
const struct facts *fact_collector_result(struct arena *arena, struct fact_collector *collector);

#endif
