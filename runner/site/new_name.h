/* new_name.h: the NAME of `site new` and `sweep new`. */
#ifndef QSWEEP_SITE_NEW_NAME_H
#define QSWEEP_SITE_NEW_NAME_H

#include "common/base/text.h"

/* The name without any ".lua". One that would not do as a file's name and a store's is a mistake. */
const char *new_name(struct arena *arena, const char *typed, struct error *err);
/* A mistake if anything, even a broken link, is at `path`. */
int refuse_existing(const char *path, struct error *err);
/* Never overwrites, and leaves no part of a file. */
int write_new_file(const char *path, struct text content, struct error *err);

#endif
