/* mirror.h: this machine's copy of a remote store. Files go one way. */
#ifndef QSWEEP_HOST_MIRROR_H
#define QSWEEP_HOST_MIRROR_H

#include "runner/host/place.h"

/* The file `remote` in a copy. */
struct mirror_origin {
    const char *ssh_host, *ssh_jump, *path;
    bool is_first_copy; /* the one that qsweep made, not a copy of that */
};

/* 1 if the store at `path` is such a copy, else 0. */
int mirror_origin(struct arena *arena, const char *path, struct mirror_origin *origin, struct error *err);

/* The error for a `place->path` that is no copy of the store at `home_path`. */
int mirror_refuse(const struct store_place *place, const char *home_path, struct error *err);

struct mirror_tally {
    size_t files;
    uint64_t bytes;
};

/* Brings what is new to `place->path`; does nothing for a store on this machine. With a `tally` the copy
 * becomes exact: it also gets the folders that points saved, and whatever was rewritten. */
int mirror_update(const struct store_place *place, struct mirror_tally *tally, struct error *err);

#endif
