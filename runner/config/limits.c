#include "runner/config/limits.h"

#include "common/base/files.h"

#include <lauxlib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define TOO_LONG "it has computed for 2 s without an answer; is there an endless loop?"

enum { MOST_BYTES = 400 << 20, TICK_US = 250000, RAISE_AT_TICK = 8, EXIT_AT_TICK = 10 };

static lua_State *running;
static const char *volatile blamed;
static volatile sig_atomic_t idle_ticks;
static size_t used_bytes;

static void *allocate(void *unused, void *block, size_t old_size, size_t new_size) {
    (void)unused;
    size_t others = used_bytes - (block ? old_size : 0);
    if (new_size > MOST_BYTES - others) return NULL;
    void *moved = NULL;
    if (new_size == 0)
        free(block);
    else if (!(moved = realloc(block, new_size)))
        return NULL;
    used_bytes = others + new_size;
    return moved;
}

static void raise_too_long(lua_State *L, lua_Debug *where) {
    (void)where;
    lua_sethook(L, NULL, 0, 0);
    idle_ticks = 0;
    lua_pushliteral(L, TOO_LONG);
    lua_error(L);
}

/* A hook that is always set would slow every instruction, so a timer sets it, as the lua program does. */
static void on_tick(int signal_number) {
    (void)signal_number;
    // NOLINTBEGIN(bugprone-signal-handler): lua_sethook is made for this, and the rest only writes
    if (++idle_ticks == RAISE_AT_TICK) lua_sethook(running, raise_too_long, LUA_MASKCOUNT, 1);
    if (idle_ticks < EXIT_AT_TICK) return;
    /* No hook runs inside a library function, such as a pattern that backtracks without end. */
    const char *parts[] = {"qsweep: ", blamed, ": " TOO_LONG "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) write_all(STDERR_FILENO, text_of(parts[i]));
    _exit(2);
    // NOLINTEND(bugprone-signal-handler)
}

static void set_timer(suseconds_t period_us) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, period_us}, {0, period_us}}, NULL);
}

lua_State *limits_enter(void) {
    if (!running) {
        if (!(running = luaL_newstate())) out_of_memory();
        used_bytes = ((size_t)lua_gc(running, LUA_GCCOUNT, 0) + 1) * 1024;
        lua_setallocf(running, allocate, NULL);
        sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    }
    limits_note_progress("lua");
    set_timer(TICK_US);
    return running;
}

void limits_leave(void) {
    enum { WORTH_COLLECTING_BYTES = 16 << 20 };
    set_timer(0);
    lua_sethook(running, NULL, 0, 0);
    lua_settop(running, 0);
    if (used_bytes > WORTH_COLLECTING_BYTES) lua_gc(running, LUA_GCCOLLECT, 0);
}

void limits_note_progress(const char *file) {
    idle_ticks = 0;
    if (file) blamed = file;
}
