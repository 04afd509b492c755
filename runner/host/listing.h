/* listing.h: the files of a remote store, as its host lists them for the copy. */
#ifndef QSWEEP_HOST_LISTING_H
#define QSWEEP_HOST_LISTING_H

#include "runner/host/place.h"

#include <time.h>

/* In the order of fetching, so that the copy can be read wherever the connection drops. */
enum file_role {
    ROLE_POINT_LIST,
    ROLE_PLAN,
    ROLE_FIXED,  /* the rest of what a plan is published with */
    ROLE_RECORD, /* grows */
    ROLE_LOG,    /* any other file at the top of a plan's folder; it grows as a rule */
    ROLE_SAVED,  /* what points saved, and the folders that hold it */
};

struct listed_file {
    const char *name; /* inside the store */
    enum file_role role;
    mode_t mode; /* with the file's type */
    uint64_t size;
    struct timespec modified;
    bool is_fresh; /* so that it could change again and keep its time */
};

enum listing_scope {
    LIST_UNSETTLED, /* without the files given to store_listing_settle */
    LIST_TOP,
    LIST_DEEP, /* with what points saved */
};

struct store_listing {
    struct text identity; /* the text of the file `store`; empty if there is no store */
    mode_t identity_mode;
    struct listed_file *files; /* by role, and then by name */
    size_t count;
    struct strings closed; /* folders that may not be read */
};

/* No name in the listing leads out of the store. */
int store_listing_take(struct arena *arena, const struct store_place *place, enum listing_scope scope,
                       struct store_listing *listing, struct error *err);
/* The regular files below `place->home_path`, which is any folder. Their role is ROLE_SAVED. */
int folder_listing_take(struct arena *arena, const struct store_place *place, struct store_listing *listing,
                        struct error *err);
/* NULL if the listing has no such file. */
const struct listed_file *store_listing_find(const struct store_listing *listing, enum file_role role,
                                             const char *name);
/* Tells the host that these files will not change, for as long as this connection lasts. */
int store_listing_settle(struct arena *arena, const struct store_place *place, struct strings names,
                         struct error *err);

#endif
