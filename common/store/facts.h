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
/* Borrows `value`, and replaces an earlier one of that name. */
void facts_set(struct arena *arena, struct facts *facts, struct text name, struct text value);
struct facts *facts_copy(struct arena *arena, const struct facts *facts);

#endif
