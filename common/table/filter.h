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
    bool takes_array_tasks; /* a job's id also stands for the tasks of that array */
};

struct filter {
    struct condition *conditions;
    size_t count;
};

/* Reads COLUMN=V1,V2, COLUMN!=V1,V2, or COLUMN with <, <=, > or >= and one value. `option` is for the
 * message. */
int condition_parse(struct arena *arena, const char *option, const char *typed, struct condition *condition,
                    struct error *err);
/* COLUMN=VALUE, where a comma is part of the value. */
struct condition condition_of_value(struct arena *arena, const char *column, const char *value);
/* The column that `typed` begins with, before a sign of comparison; or NULL. */
const char *condition_column(struct arena *arena, const char *typed);
bool condition_holds(const struct condition *condition, struct text cell);

/* The typed values of = or != that no cell has had so far. */
struct strings condition_unmet(struct arena *arena, const struct condition *condition);
/* Of those, the first that is itself a condition on a known column or on one of `columns`, as in n=3,host=n7;
 * or NULL. */
const char *condition_joined(struct arena *arena, const struct condition *condition, struct strings columns);
/* A mistake if there is such a value. */
int condition_refuse_joined(struct arena *arena, const struct condition *condition, struct strings columns,
                            struct error *err);
/* Words that point to on_node, if no cell has had a host that the condition names and `columns` has on_node;
 * or NULL. */
const char *condition_suggest_node(struct arena *arena, const struct condition *condition,
                                   struct strings columns);
/* True if a comparison can take the cell for a number. */
bool compares_as_number(struct text cell);

int filter_parse(struct arena *arena, struct strings where, struct filter *filter, struct error *err);
/* False if a condition on `column` rules this value out. */
bool filter_allows(const struct filter *filter, const char *column, const char *value);

#endif
