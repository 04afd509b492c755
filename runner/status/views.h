/* views.h: the stores under a path, with what their schedulers say, for commands that have no sweep file. */
#ifndef QSWEEP_STATUS_VIEWS_H
#define QSWEEP_STATUS_VIEWS_H

#include "common/store/state.h"
#include "runner/status/store_queue.h"

struct view {
    struct store_place place;
    struct store store;
    const char *name;           /* SWEEP/SITE */
    uint64_t only_plan;         /* the plan whose folder the path named, or 0 */
    const char *absence;        /* why its scheduler cannot be asked from here, or NULL */
    struct digest_cache *cache; /* optional */
    /* Filled by views_queue, unless the store is a copy: */
    struct asker asker;
    const struct queue *queue;
};

struct views {
    struct view *items;
    size_t count;
    bool had_trouble; /* a store could not be read or reached, which was said on stderr */
    /* Private: */
    struct host **hosts;
    size_t host_count;
    struct queue_answers answers;
};

/* Finds the stores under the paths, and reads their plans. With `fetch_all`, copies of remote stores also get
 * the files that points kept. Close the views even if this fails. */
int views_open(struct arena *arena, struct strings operands, bool fetch_all, struct views *views,
               struct error *err);
void views_close(struct views *views);

/* Stores that share a scheduler share one query. For a plan's part of it, use queue_for. */
const struct queue *views_queue(struct arena *arena, struct views *views, struct view *view,
                                const struct series *series);

/* The ledgers of the series that are current, with the view of each. */
struct view_ledger {
    const struct view *view;
    struct ledger ledger;
};
struct view_ledger *views_current(struct arena *arena, struct views *views, size_t *count);

/* False after saying on stderr why it cannot be read. */
bool views_read_ledger(struct arena *arena, struct views *views, struct view *view,
                       const struct series *series, struct ledger *ledger);

#endif
