/* filter.h: the conditions of --where. A row must meet them all. */
#ifndef QSWEEP_TABLE_FILTER_H
#define QSWEEP_TABLE_FILTER_H

#include "common/base/text.h"

enum relation { IS_ONE_OF, IS_NONE_OF, IS_BELOW, IS_AT_MOST, IS_ABOVE, IS_AT_LEAST };

struct condition {
    const char *column;
    enum relation relation;
    double bound;          /* of the four orders; NaN where the one value is text */
    struct strings values; /* those that were typed, and then other spellings of them */
    size_t typed_count;
    struct value_use *uses; /* one for each value; optional */
};

struct filter {
    struct condition *conditions;
    size_t count;
};

/* Reads COLUMN=V1,V2, COLUMN!=V1,V2, or COLUMN with <, <=, > or >= and one value. `option` is for the
 * message. */
int condition_parse(struct arena *arena, const char *option, const char *typed, struct condition *condition,
                    struct error *err);
bool condition_holds(const struct condition *condition, struct text cell);

/* The typed values of = or != that no cell has had so far. */
struct strings condition_unmet(struct arena *arena, const struct condition *condition);

int filter_parse(struct arena *arena, struct strings where, struct filter *filter, struct error *err);
/* False if a condition on `column` rules this value out. */
bool filter_allows(const struct filter *filter, const char *column, const char *value);

#endif
