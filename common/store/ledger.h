/* ledger.h: every point of one series, with the job it was last given to and what came of it. */
#ifndef QSWEEP_STORE_LEDGER_H
#define QSWEEP_STORE_LEDGER_H

#include "common/base/id_map.h"
#include "common/store/digest_cache.h"
#include "common/store/jobs.h"

struct entry {
    const char *row; /* in `list`, the newest that has the point */
    const struct point_list *list;
    const struct job *job; /* the one that did it, else the last one it was given to, else NULL */
    /* The record that counts: the first accepted one, else the last one of `job`. NULL if none. */
    const struct attempt *attempt;
    uint64_t record_offset;
    const struct facts *facts; /* as at that record */
    const char *failure;       /* why that record gives no row */
    uint32_t job_row;          /* the point's row in the list of the job's plan */
    uint8_t disturbances;      /* how many of its records say that its conditions were broken */
    bool done : 1;
    bool interrupted : 1;   /* the record's point was cut short by a signal to its job */
    bool disturbed : 1;     /* the record says that its conditions were broken */
    bool unreadable : 1;    /* it exited 0, and the reading refuses its output */
    bool needs_setting : 1; /* that output is whole, and running the point again would not help */
    bool ruled_out : 1; /* a search tried it, and it failed to build or run; that is a result, and no fault */
    bool wanted : 1;    /* it is in the list of the latest plan */
    bool outdated : 1;  /* `derive` has been edited since; once over, it is left as if it had never been
                           planned */
    bool voided : 1;    /* --redo or forget has made its earlier records count no more */
    bool forgotten : 1; /* forget did that, and no plan has had the point since */
};

struct ledger {
    const struct store *store;
    const struct series *series; /* NULL if nothing was ever planned under the key */
    const struct queue *queue;
    const struct reading *reading; /* the one that judged the records; NULL without a series */
    struct entry *entries;         /* the wanted ones first, in their list's order */
    size_t entry_count;
    struct job *jobs;
    size_t job_count;
    size_t outdated_count;                  /* of the points that were done */
    size_t replaced_count, forgotten_count; /* of the results that were voided */
    /* With `keeps_outdated`, those results, each as its entry was before it was voided: */
    struct entry *voided;
    size_t voided_count;
};

struct ledger_request {
    const struct store *store;
    const struct series *series;
    const struct queue *queue; /* NULL if the scheduler was not asked */
    /* For a command that is about to plan; NULL means those of the series' latest plan. */
    const struct point_list *points;
    const struct reading *reading;
    const char *point_source;
    /* Takes every whole record with status 0 as accepted. This is for a caller that will read every row of
     * the points it uses anyway, and that asks again without it if the reading refuses one. */
    bool unjudged;
    /* Optional: small files of records stay in memory here, for a caller that reads their rows next. */
    struct arena *kept_files;
    bool keeps_outdated;
    struct digest_cache *cache; /* optional */
};

/* Reads the series' point lists and results. Ask the queue before this, never after: a job that ends in
 * between would seem to have left nothing. */
int ledger_read(struct arena *arena, const struct ledger_request *request, struct ledger *ledger,
                struct error *err);

/* Call it before `kept_files` is freed. Records then come from their files again. */
void ledger_forget_kept_files(const struct ledger *ledger);

/* The id as a plan's `voided` has it. */
const char *entry_id_text(struct arena *arena, const struct entry *entry);
uint64_t ledger_node_seconds(const struct ledger *ledger);

#endif
