/* limits.h: stops a user's file that loops for ever or eats memory. */
#ifndef QSWEEP_CONFIG_LIMITS_H
#define QSWEEP_CONFIG_LIMITS_H

#include <lua.h>

/* One at a time, since the timer is the process's. */
lua_State *limits_open_state(void);
void limits_close_state(lua_State *L);
/* Restarts the time limit. `file`, if not NULL, is blamed from now on and must outlive the state. */
void limits_note_progress(const char *file);

#endif
