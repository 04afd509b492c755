/* call.h: runs one function of lua/main.lua in a fresh interpreter. */
#ifndef QSWEEP_LUA_CALL_H
#define QSWEEP_LUA_CALL_H

#include "runner/cli/command.h"
#include "runner/lua/datum.h"

/* What a sweep's expansion hands over: a line of fields and a resource class for each combination. */
struct combinations {
    struct buffer lines;
    uint32_t *classes;
    size_t count;
};

/* The function gets the options by name, and the first operand as `operand`. Whatever it raises is a
 * mistake. `combinations` is NULL for a function that expands no sweep. */
const struct datum *call_lua(struct arena *arena, const char *function, const struct args *args,
                             struct combinations *combinations, struct error *err);

#endif
