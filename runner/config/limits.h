/* limits.h: stops a user's file that loops for ever or eats memory. */
#ifndef QSWEEP_CONFIG_LIMITS_H
#define QSWEEP_CONFIG_LIMITS_H

#include <lua.h>

/* The program's one interpreter, made at the first call. The time limit runs until limits_leave. */
lua_State *limits_enter(void);
void limits_leave(void);
/* Restarts the time limit. `file`, if not NULL, is blamed from now on and must outlive the state. */
void limits_note_progress(const char *file);

#endif
