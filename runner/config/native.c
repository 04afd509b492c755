/* Any Lua call may jump, so these functions hold only arena memory when they make one. */
#include "runner/config/native.h"

#include "common/base/files.h"
#include "common/store/columns.h"
#include "common/store/fields.h"
#include "common/store/points.h"
#include "runner/builtin/tree.h"
#include "runner/config/limits.h"
#include "runner/host/machine.h"
#include "runner/scheduler_shell/parts.h"

#include <fnmatch.h>
#include <lauxlib.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20 };

static struct native_context *context_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static int push_failure(lua_State *L, struct error *err) {
    const char *message = arena_strdup(context_of(L)->arena, err->message);
    error_clear(err);
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}

void native_push_strings(lua_State *L, struct strings list) {
    lua_newtable(L);
    for (size_t i = 0; i < list.count; i++) {
        lua_pushstring(L, list.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int native_read(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct error err = {0};
    struct text content;
    struct tree_entry entry;
    if (tree_inspect(path, &entry, &err) < 0) return push_failure(L, &err);
    if (entry.size > LARGEST_FILE || entry.kind == TREE_DEVICE) {
        error_set(&err, "%s: expected a Lua file of at most 64 MiB", path);
        return push_failure(L, &err);
    }
    if (tree_read(context_of(L)->arena, path, &content, &err) < 0) return push_failure(L, &err);
    lua_pushlstring(L, content.data, content.length);
    return 1;
}

static int native_list(lua_State *L) {
    struct error err = {0};
    struct strings names = {0};
    tree_list(context_of(L)->arena, luaL_checkstring(L, 1), &names, &err);
    error_clear(&err);
    native_push_strings(L, names);
    return 1;
}

static int native_is_folder(lua_State *L) {
    lua_pushboolean(L, is_folder(luaL_checkstring(L, 1)));
    return 1;
}

static int native_resolve(lua_State *L) {
    lua_pushstring(L, path_resolve(context_of(L)->arena, luaL_checkstring(L, 1)));
    return 1;
}

static int native_find_program(lua_State *L) {
    struct arena *arena = context_of(L)->arena;
    const char *name = luaL_checkstring(L, 1), *search = getenv("PATH"), *found = NULL;
    struct strings folders = strings_split(arena, search && name[0] != '/' ? search : "", ':');
    for (size_t i = 0; i < folders.count && !found; i++) {
        const char *path = path_join(arena, folders.items[i], name);
        if (access(path, X_OK) == 0 && !is_folder(path)) found = path;
    }
    lua_pushstring(L, found);
    return 1;
}

static int native_matches(lua_State *L) {
    lua_pushboolean(L, fnmatch(luaL_checkstring(L, 1), luaL_checkstring(L, 2), FNM_CASEFOLD) == 0);
    return 1;
}

static int native_is_reserved_column(lua_State *L) {
    lua_pushboolean(L, lua_type(L, 1) == LUA_TSTRING && column_name_is_reserved(lua_tostring(L, 1)));
    return 1;
}

static int native_nearest(lua_State *L) {
    struct arena *arena = context_of(L)->arena;
    struct strings known = {0};
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++) {
        strings_add(arena, &known, arena_strdup(arena, luaL_checkstring(L, -1)));
        lua_pop(L, 1);
    }
    lua_pushstring(L, strings_nearest(known, luaL_checkstring(L, 1)));
    return 1;
}

static int native_pattern_groups(lua_State *L) {
    regex_t pattern;
    int code = regcomp(&pattern, luaL_checkstring(L, 1), REG_EXTENDED);
    if (code != 0) {
        char problem[128];
        struct error err = {0};
        regerror(code, &pattern, problem, sizeof problem);
        error_set(&err, "%s", problem);
        return push_failure(L, &err);
    }
    size_t groups = pattern.re_nsub;
    regfree(&pattern);
    lua_pushinteger(L, (lua_Integer)groups);
    return 1;
}

static void set_count(lua_State *L, const char *key, uint64_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, key);
}

static void set_string(lua_State *L, const char *key, const char *string) {
    lua_pushstring(L, string);
    lua_setfield(L, -2, key);
}

static int native_machine(lua_State *L) {
    struct error err = {0};
    struct host host = {0};
    struct machine machine;
    int rc = machine_probe(context_of(L)->arena, &host, &machine, &err);
    host_release(&host);
    if (rc < 0) {
        push_failure(L, &err);
        return lua_error(L);
    }
    lua_newtable(L);
    set_count(L, "gpus", machine.gpus);
    if (machine.cores) set_count(L, "cores", machine.cores);
    if (machine.memory_bytes) set_count(L, "memory", machine.memory_bytes);
    if (machine.gpu_memory_bytes) set_count(L, "gpu_memory", machine.gpu_memory_bytes);
    set_string(L, "cuda_arch", machine.cuda_arch);
    return 1;
}

static int native_describe_allocation(lua_State *L) {
    const struct scheduler_call call = {.address.scheduler = luaL_checkstring(L, 1),
                                        .function = "describe_allocation",
                                        .in_enclosing_job = true};
    struct error err = {0};
    struct host host = {0};
    struct answer answer;
    int rc = scheduler_call(context_of(L)->arena, &host, &call, &answer, &err);
    host_release(&host);
    if (rc < 0) {
        push_failure(L, &err);
        return lua_error(L);
    }
    lua_pushstring(L, answer.status == 0 ? answer.output.data : "");
    return 1;
}

static int native_working_on(lua_State *L) {
    limits_note_progress(arena_strdup(context_of(L)->arena, luaL_checkstring(L, 1)));
    return 0;
}

static int native_note_progress(lua_State *L) {
    (void)L;
    limits_note_progress(NULL);
    return 0;
}

static int native_add_combination(lua_State *L) {
    limits_note_progress(NULL);
    if (lua_gettop(L) == 0) return 0;
    struct combinations *all = context_of(L)->combinations;
    *ARENA_PUSH(all->lines.arena, all->classes, all->count) = (uint32_t)luaL_checkinteger(L, 1) - 1;
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++) {
        if (lua_isinteger(L, -1) && lua_tointeger(L, -1) >= 0) {
            buffer_add(&all->lines, "\t");
            buffer_add_count(&all->lines, (uint64_t)lua_tointeger(L, -1));
        } else {
            field_add(&all->lines, text_of(luaL_checkstring(L, -1)));
        }
        lua_pop(L, 1);
    }
    buffer_add(&all->lines, "\n");
    return all->lines.length > 1 << 30 ? luaL_error(L, "its values take more than the limit of 1 GiB") : 0;
}

void native_push(lua_State *L, struct native_context *context) {
    static const luaL_Reg functions[] = {
        {"read", native_read},
        {"list", native_list},
        {"is_folder", native_is_folder},
        {"resolve", native_resolve},
        {"find_program", native_find_program},
        {"matches", native_matches},
        {"is_reserved_column", native_is_reserved_column},
        {"nearest", native_nearest},
        {"pattern_groups", native_pattern_groups},
        {"machine", native_machine},
        {"describe_allocation", native_describe_allocation},
        {"working_on", native_working_on},
        {"note_progress", native_note_progress},
        {"add_combination", native_add_combination},
        {NULL, NULL},
    };
    struct utsname system;
    lua_newtable(L);
    lua_pushlightuserdata(L, context);
    luaL_setfuncs(L, functions, 1);
    set_count(L, "most_points", MOST_POINTS);
    set_string(L, "host", uname(&system) == 0 ? system.nodename : "");
}
