/* export.h: writes a folder from which someone else runs a sweep's revision again. */
#ifndef QSWEEP_HOUSEKEEPING_EXPORT_H
#define QSWEEP_HOUSEKEEPING_EXPORT_H

#include "common/store/store.h"

struct export_series {
    const struct store *store;
    const struct series *series;
    const bool *has_results; /* for each of the store's plans: a result of it is still in tables */
};

struct export_request {
    const struct export_series *chosen; /* the series whose rows the table has; at least one */
    size_t count;
    const char *folder;
    struct strings include; /* variables and source files that are no secrets */
    /* What only the command line knows. This gives a recorded command's options, each as --NAME or
     * --NAME=VALUE: */
    int (*read_options)(struct arena *arena, struct strings command, struct strings *options,
                        struct error *err);
    int (*write_table)(void *context, const char *path, struct error *err);
    void *context;
};

/* The folder appears whole or not at all. What was left out is said on stderr and in its README.md. */
int export_write(struct arena *arena, const struct export_request *request, struct error *err);

#endif
