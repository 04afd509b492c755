/* formula.h: turns an expression of `compute` into a Lua function of its columns.
 *
 * Each name but math and the operators becomes a parameter. So the Lua has no statement, no function of its
 * own and no global: it can neither loop nor reach a file, whoever wrote it. */
#ifndef QSWEEP_READERS_FORMULA_H
#define QSWEEP_READERS_FORMULA_H

#include "common/base/text.h"

struct formula {
    const char *name;
    struct strings inputs;
    const char *lua; /* a chunk that takes math, and returns the function */
};

int formula_translate(struct arena *arena, const char *name, const char *expression, struct formula *formula,
                      struct error *err);

#endif
