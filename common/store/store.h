/* store.h: one sweep's runs on one site. docs/store.md has the format. */
#ifndef QSWEEP_STORE_STORE_H
#define QSWEEP_STORE_STORE_H

#include "common/base/id_map.h"
#include "common/store/plan.h"

#define STORE_FORMAT "2"

/* The plans that share a key, oldest first. */
struct series {
    struct series_key key;
    struct plan **plans;
    size_t plan_count;
    const struct plan *latest;     /* the last one submitted, or the last rendered if none was */
    const struct reading *reading; /* that of the store's last submission of this code */
    bool submitted;                /* by qsweep, or by hand with a job that has started */
    bool current;                  /* the latest of the series that compete with it */
};

struct store {
    const char *path, *id, *sweep, *site;
    const char *format;
    struct plan *plans; /* oldest first */
    size_t plan_count;
    struct series *series; /* in order of first appearance */
    size_t series_count;
    uint64_t last_number; /* of its numbered folders; 0 if there is none */
    struct strings lost;  /* those whose plan or point list has gone, as on a disk that purges old files */
};

/* The plans that cannot change any more, for a command that reads one store again and again. Starts zeroed.
 */
struct known_plans {
    struct arena arena;
    struct id_map numbers;
    struct plan *plans;
};

/* True if the folder is a store, of whatever format. */
bool store_at(struct arena *arena, const char *path);
/* The store that is `path` or holds it, or NULL. */
const char *store_around(struct arena *arena, const char *path);
/* True if the file exists and is part of a store; a table that a user left at its top is not. */
bool store_owns(struct arena *arena, const char *path);
/* Adds the stores that `path` holds, is, or lies in. */
int store_find(struct arena *arena, const char *path, struct strings *paths, struct error *err);

/* Reads the store's plans, but no point list and no result. */
int store_open(struct arena *arena, const char *path, struct store *store, struct error *err);
/* The same, where the plans in `known` take no file call. It adds to them. */
int store_reopen(struct arena *arena, const char *path, struct known_plans *known, struct store *store,
                 struct error *err);
/* Notes that the plan's folder will gain no more files. */
void known_plans_close(struct known_plans *known, const struct plan *plan);
/* Names its lost submissions on stderr. */
void store_note_losses(const struct store *store);
/* The text of the file `store`. */
struct text store_format(struct arena *arena, const struct store *store);
/* For two series of one store: true if tables show the first in place of the second. */
bool series_replaces(const struct series *later, const struct series *earlier);
/* The series with this key, or NULL. */
const struct series *store_series(const struct store *store, const struct series_key *key);

#endif
