/* native.h: the module that lua/native.lua declares. */
#ifndef QSWEEP_CONFIG_NATIVE_H
#define QSWEEP_CONFIG_NATIVE_H

#include "runner/config/call.h"

#include <lua.h>

struct native_context {
    struct arena *arena;
    struct combinations *combinations;
};

/* Pushes the module's table. May raise. */
void native_push(lua_State *L, struct native_context *context);
void native_push_strings(lua_State *L, struct strings list);

#endif
