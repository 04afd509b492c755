#include "runner/config/call.h"

#include "runner/builtin/embedded.h"
#include "runner/config/limits.h"
#include "runner/config/native.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

enum { DEEPEST = 8 }; /* also ends a cycle that a user's function made in `site` */

struct call {
    const char *function;
    const struct lua_argument *arguments;
    struct config_value result;
};

/* That of the call under way. */
static struct native_context context;

/* Modules come only from the program itself, whatever LUA_PATH says. */
static int require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL) return 1;
    const char *path = lua_pushfstring(L, "lua/%s.lua", luaL_gsub(L, name, ".", "/"));
    const struct text *source = embedded_find(path);
    if (!source) return luaL_error(L, "there is no module %s", name);
    if (luaL_loadbufferx(L, source->data, source->length, lua_pushfstring(L, "=%s", path), "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(1), name);
    return 1;
}

static void open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_OSLIBNAME, luaopen_os}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
        lua_pop(L, 1);
    }
    lua_newtable(L);
    native_push(L, &context);
    lua_setfield(L, -2, "native");
    lua_pushcclosure(L, require_embedded, 1);
    lua_setglobal(L, "require");
}

static void push_arguments(lua_State *L, const struct lua_argument *arguments) {
    lua_newtable(L);
    for (const struct lua_argument *argument = arguments; argument && argument->name; argument++) {
        if (argument->list)
            native_push_strings(L, *argument->list);
        else
            lua_pushstring(L, argument->text);
        lua_setfield(L, -2, argument->name);
    }
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const struct config_value *)a)->key, ((const struct config_value *)b)->key);
}

static void copy_value(lua_State *L, struct arena *arena, struct config_value *value, int depth);

static void copy_item(lua_State *L, struct arena *arena, struct config_value *table, const char *key,
                      int depth) {
    if (lua_toboolean(L, -1) && !lua_isfunction(L, -1)) {
        struct config_value *item = ARENA_PUSH(arena, table->items, table->count);
        item->key = *key ? arena_strdup(arena, key) : "";
        copy_value(L, arena, item, depth + 1);
    }
    lua_pop(L, 1);
}

/* Copies the value on top of the stack, and leaves it there. */
static void copy_value(lua_State *L, struct arena *arena, struct config_value *value, int depth) {
    limits_note_progress(NULL);
    luaL_checkstack(L, 4, NULL);
    value->text = "";
    if (!lua_istable(L, -1)) {
        value->text = arena_strdup(arena, luaL_tolstring(L, -1, NULL));
        lua_pop(L, 1);
    } else if (depth < DEEPEST && lua_rawlen(L, -1) > 0) {
        for (size_t i = 1, length = lua_rawlen(L, -1); i <= length; i++) {
            lua_rawgeti(L, -1, (lua_Integer)i);
            copy_item(L, arena, value, "", depth);
        }
    } else if (depth < DEEPEST) {
        for (lua_pushnil(L); lua_next(L, -2);)
            copy_item(L, arena, value, lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "", depth);
        if (value->count) qsort(value->items, value->count, sizeof *value->items, compare_keys);
    }
}

static int call_protected(lua_State *L) {
    struct call *call = lua_touserdata(L, 1);
    if (lua_getglobal(L, "require") == LUA_TNIL) open_libraries(L);
    lua_getglobal(L, "require");
    const char *dot = strrchr(call->function, '.');
    lua_pushlstring(L, call->function, (size_t)(dot - call->function));
    lua_call(L, 1, 1);
    lua_getfield(L, -1, dot + 1);
    push_arguments(L, call->arguments);
    lua_call(L, 1, 1);
    copy_value(L, context.arena, &call->result, 0);
    return 0;
}

const struct config_value *call_lua(struct arena *arena, const char *function,
                                    const struct lua_argument *arguments, struct combinations *combinations,
                                    struct error *err) {
    struct call *call = ARENA_NEW(arena, struct call, 1);
    context = (struct native_context){.arena = arena, .combinations = combinations};
    *call = (struct call){.function = function, .arguments = arguments};
    lua_State *L = limits_enter();
    lua_pushcfunction(L, call_protected);
    lua_pushlightuserdata(L, call);
    bool succeeded = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!succeeded)
        error_mistake(err, "%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "Lua failed");
    limits_leave();
    return succeeded ? &call->result : NULL;
}
