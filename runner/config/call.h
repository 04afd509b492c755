/* call.h: runs one function of a module in lua/, such as "site.new.request".
 * Modules stay loaded from one call to the next. */
#ifndef QSWEEP_CONFIG_CALL_H
#define QSWEEP_CONFIG_CALL_H

#include "runner/config/config_value.h"

/* What a sweep's expansion hands over: a line of fields and a resource class for each combination. */
struct combinations {
    struct buffer lines;
    uint32_t *classes;
    size_t count;
};

/* A field of the table that the function gets. Arrays of these end in a zeroed row. */
struct lua_argument {
    const char *name;
    const char *text;           /* NULL for nil */
    const struct strings *list; /* in place of `text` */
};

/* Whatever the function raises is a mistake. `arguments` may be NULL, and so may `combinations` for a
 * function that expands no sweep. */
const struct config_value *call_lua(struct arena *arena, const char *function,
                                    const struct lua_argument *arguments, struct combinations *combinations,
                                    struct error *err);

#endif
