/* shell.h: writes users' text into bash so that it stays text. The result has no line end, so no scheduler
 * can take a part of it for a directive. */
#ifndef QSWEEP_BASE_SHELL_H
#define QSWEEP_BASE_SHELL_H

#include "common/base/text.h"

/* True if the text needs no quoting, in a script or in any scheduler's directive. */
bool shell_is_plain(struct text text);
/* Appends one word. */
void shell_quote(struct buffer *script, struct text text);
const char *shell_word(struct arena *arena, const char *text);
/* Appends a space and a word for each item. */
void shell_quote_all(struct buffer *script, struct strings words);

enum shell_expansion {
    EXPAND_VALUE,         /* $NAME and ${NAME} expand, to nothing if unset; \$ is a dollar sign */
    EXPAND_PATH,          /* so does a leading ~/ */
    EXPAND_PATH_STRICTLY, /* and an unset name ends the script */
};
/* Appends one word in which nothing else is special. */
void shell_expand(struct buffer *script, const char *text, enum shell_expansion expansion);

#endif
