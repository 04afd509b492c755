/* error.h: the one error convention. A function returns -1 or NULL and fills its last argument. */
#ifndef QSWEEP_BASE_ERROR_H
#define QSWEEP_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Starts zeroed. The message may have several lines, and belongs to the error until error_clear. */
struct error {
    char *message;
    bool mistake; /* in the call or in a Lua file, with nothing done: exit status 2 */
};

/* These return -1, so that a failure is reported and returned in one statement. */
int error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2);
int error_mistake(struct error *err, const char *format, ...) PRINTF_LIKE(2);
int error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* "cannot VERB PATH: " and the text of errno. */
int error_system(struct error *err, const char *verb, const char *path);
void error_clear(struct error *err);

/* Prints to stderr, each line behind the program's name. */
void note(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void out_of_memory(void);

#endif
