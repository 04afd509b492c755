/* attempt.h: the file in which one start of a job keeps its node's facts and its points' output. */
#ifndef QSWEEP_ATTEMPT_H
#define QSWEEP_ATTEMPT_H

#include "common/store/output.h"

#include <time.h>

/* What the job saw. Each is "" if not recorded; `visible_gpus` is NULL if the variable was unset. */
struct node_facts {
    const char *plan, *job_id, *host, *nodes, *cpu, *modules, *compiler, *cuda, *visible_gpus;
    struct text gpu_listing;
};

extern const struct node_facts no_facts;

struct attempt {
    const char *path;
    uint64_t number;
    /* Filled by attempt_read: */
    const struct node_facts *facts; /* as at the end of the file */
    time_t modified;
    bool in_point; /* `last_row` has begun and has no end */
    uint64_t last_row;
    const char *stop_reason; /* NULL until the job has said its last word; "" if it ran to its end */
    bool interrupted;        /* by a signal, so the scheduler may start it again */
};

/* A point that came to an end. All but `facts` is borrowed for the visit. */
struct record {
    uint64_t row, offset; /* `offset` is where the record starts in the file */
    struct text status; /* "0", another exit status, "timeout", "interrupted", "build", "changed" or "keep" */
    struct text reason;
    uint64_t start_us, elapsed_us;
    const struct node_facts *facts; /* lives in the arena; the same pointer while nothing changes */
    struct point_output output;
};

typedef void record_visitor(void *context, const struct record *record);

/* Visits each whole record, and ignores a torn tail. */
int attempt_read(struct arena *arena, struct attempt *attempt, record_visitor *visit, void *context,
                 struct error *err);

/* Results files, one at a time, in fixed memory: a record's large outputs are left in the file.
 * Starts as {{arena}}. */
struct attempt_file {
    struct window window;
    const char *path; /* NULL while none is open */
    char file_name[1024];
};

/* Like attempt_read. */
int attempt_scan(struct arena *arena, struct attempt_file *file, struct attempt *attempt,
                 record_visitor *visit, void *context, struct error *err);
/* Reads again a record that a scan has found, but for its facts. It lasts until the file's next use. */
int attempt_fetch(struct attempt_file *file, const struct attempt *attempt, uint64_t offset,
                  struct record *record, struct error *err);
void attempt_file_close(struct attempt_file *file);

#endif
