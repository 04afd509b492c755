/* place.h: where a store lives, and how files get into it. */
#ifndef QSWEEP_HOST_PLACE_H
#define QSWEEP_HOST_PLACE_H

#include "common/store/plan.h"
#include "runner/host/host.h"

struct store_place {
    struct host *host;
    const char *path; /* where this machine reads it: the store itself, or its copy for a remote site */
    /* Filled by place_locate: */
    const char *home_path; /* absolute, on its host */
    const char *home_host;
    const char *home_inode; /* "" while there is no store */
};

/* This machine's name. */
const char *this_host_name(struct arena *arena);

/* `home` is a shell word for the store's path on a remote host, and is not used on this machine. */
int place_locate(struct arena *arena, struct store_place *place, const char *home, struct error *err);

/* False if the plan came here with a copy of its store. Its jobs then belong to the original. */
bool place_is_home_of(const struct store_place *place, const struct plan *plan);

/* `load` gives the content when it is needed, so that a large tree is never in memory at once. */
struct parcel_file {
    const char *name;
    struct text content;
    bool executable;
    mode_t withheld; /* permissions that it must not get, whatever the umask allows */
    size_t age_s;    /* unless 0, it is dated that long before the parcel */
    int (*load)(struct arena *arena, const void *source, struct text *content, struct error *err);
    const void *source;
};

struct parcel {
    const char *target; /* inside the store, or "" for the store itself */
    bool is_folder;     /* otherwise it is one file, whatever that is named */
    struct parcel_file *files;
    size_t file_count;
    bool durable; /* on this machine, wait until it is on disk */
};

/* Makes the parcel appear whole or not at all. Returns 1, and changes nothing, if the folder is taken. */
int place_publish(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                  struct error *err);
/* Makes sure that the store has the parcel: publishes it, or puts back each file that its folder has lost, as
 * to a purge. `restored`, unless NULL, gets the names of those files. */
int place_provide(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                  struct strings *restored, struct error *err);
/* 1 if the store has this file or folder, else 0. */
int place_has(struct arena *arena, const struct store_place *place, const char *name, struct error *err);

#endif
