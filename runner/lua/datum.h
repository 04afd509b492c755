/* datum.h: plain data that Lua returned, copied so that it outlives the interpreter. */
#ifndef QSWEEP_DATUM_H
#define QSWEEP_DATUM_H

#include "common/base/text.h"

/* A string, a number, true, or a table. False and functions are left out. */
struct datum {
    const char *key;     /* in its parent; "" in a list */
    const char *text;    /* "" for a table */
    struct datum *items; /* a list's in order, named ones sorted by key */
    size_t count;
};

/* `path` is a key, several joined by dots, or "" for the datum itself. What is absent reads as empty. */
const struct datum *datum_at(const struct datum *datum, const char *path);
const char *datum_text(const struct datum *datum, const char *path);
bool datum_is_set(const struct datum *datum, const char *path);
uint64_t datum_count(const struct datum *datum, const char *path);
struct strings datum_texts(struct arena *arena, const struct datum *datum, const char *path);
struct strings datum_keys(struct arena *arena, const struct datum *datum, const char *path);

#endif
