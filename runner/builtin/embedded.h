/* embedded.h: the files of lua/, templates/, sites/ and kernels/, built into the program. */
#ifndef QSWEEP_BUILTIN_EMBEDDED_H
#define QSWEEP_BUILTIN_EMBEDDED_H

#include "common/base/text.h"

struct embedded_file {
    const char *path;    /* as in the source tree */
    struct text content; /* ends in a NUL */
};

/* Sorted by path. Written by tools/embed. */
extern const struct embedded_file embedded_files[];
extern const size_t embedded_file_count;

/* NULL if there is no such file. */
const struct text *embedded_find(const char *path);

#endif
