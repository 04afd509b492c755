/* tree.h: reads users' files and the embedded ones alike. A path that starts with BUILT_IN is embedded. */
#ifndef QSWEEP_BUILTIN_TREE_H
#define QSWEEP_BUILTIN_TREE_H

#include "common/base/text.h"

#define BUILT_IN "built-in:"

struct tree_entry {
    enum { TREE_FILE, TREE_FOLDER, TREE_PIPE, TREE_DEVICE } kind;
    uint64_t size;
    bool executable;
    unsigned withheld;   /* the permissions that a copy of it, or of a file in this folder, must not get */
    int64_t modified_ns; /* 0 for an embedded file */
};

/* Follows links. */
int tree_inspect(const char *path, struct tree_entry *entry, struct error *err);
int tree_read(struct arena *arena, const char *path, struct text *content, struct error *err);
/* In byte order. */
int tree_list(struct arena *arena, const char *path, struct strings *names, struct error *err);

#endif
