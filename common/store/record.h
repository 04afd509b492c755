/* record.h: the files in which a job keeps its facts and its points' output. docs/records.md has the format.
 */
#ifndef QSWEEP_STORE_RECORD_H
#define QSWEEP_STORE_RECORD_H

#include "common/readers/output.h"
#include "common/store/facts.h"

#include <time.h>

/* How a point ended. Code tests this, and never the words of a reason. */
enum ending {
    ENDING_EXITED_0,
    ENDING_FAILED, /* for a reason of its own: another exit status, its time limit, or a code not listed here
                    */
    ENDING_INTERRUPTED, /* by a signal to its job */
    ENDING_DISTURBED,   /* its conditions were broken, so it may run again at once */
    ENDING_UNPREPARED,  /* its build or its prepare step failed, and it did not run */
};

/* What one writer wrote during one start of a job. */
struct attempt {
    const char *folder, *name;
    uint64_t number; /* of the start, from 1 */
    uint64_t writer; /* 0 for the job's own file; from 1 for those of points that run side by side */
    /* Filled by attempt_scan: */
    const struct facts *facts; /* as at the end of the file */
    struct text content;       /* of a small file that was kept; else it has no data */
    time_t modified;
    uint32_t content_offset; /* `content` starts at the file's first record */
    bool in_point;           /* `last_row` has begun and has no end */
    uint64_t last_row;
    const char
        *stop_code; /* NULL until the writer has said its last word; STOP_FINISHED if it ran to its end */
    const char *stop_reason; /* in words; "" if it ran to its end */
};

#define STOP_FINISHED "finished"
#define STOP_WITHDRAWN "withdrawn"
#define STOP_NO_MODULES "no_modules" /* the node has no module command */
#define STOP_MODULE "module"         /* one did not load, or was unloaded again */
#define STOP_SCRIPT "script"         /* a site's script failed */
#define STOP_UNWRITABLE "unwritable"
#define STOP_INTERRUPTED "interrupted" /* by a signal, so the scheduler may start it again */

const char *attempt_path(struct arena *arena, const struct attempt *attempt);
/* Says that its file cannot be read, for the errno `cause`. Returns -1. */
int attempt_read_error(const struct attempt *attempt, int cause, struct error *err);

static inline bool attempt_stopped_as(const struct attempt *attempt, const char *code) {
    return attempt && attempt->stop_code && same(attempt->stop_code, code);
}

/* Takes apart SCRIPT.TASK.TRY[.WRITER].record, or format 1's SCRIPT.TASK.TRY.csv. False for any other name.
 */
bool attempt_parse_name(const char *name, struct text *script, uint64_t *task, struct attempt *attempt);
/* The same for what follows SCRIPT.TASK. */
bool attempt_parse_ending(struct text ending, uint64_t *number, uint64_t *writer);

/* A point that came to an end. All but `facts` is borrowed for the visit. */
struct record {
    uint64_t row, offset; /* `offset` is where the record starts in the file */
    enum ending ending;
    struct text status, reason; /* an exit status or a code such as "timeout", and words for people */
    uint64_t start_us, elapsed_us;
    const struct facts
        *facts; /* the job's; it lives in the arena, and is the same pointer while none changes */
    struct facts point_facts;
    struct point_output output;
};

typedef void record_visitor(void *context, const struct record *record);

/* Records' files, one at a time, in fixed memory: a record's large outputs are left in the file.
 * Starts as {{arena}}, and ends with attempt_file_close. */
struct attempt_file {
    struct window window;
    const char *name; /* NULL while none is open */
    struct arena of_record;
    struct fact_collector job_facts;
    bool is_brief; /* set it to pass over all facts but `plan` and `job_id` */
    /* attempt_scan keeps up to `room` bytes of small files here, so that attempt_fetch need not open them. */
    struct arena *kept;
    size_t room;
    bool measures;       /* set it for attempt_scan to fill in the next one */
    uint64_t disk_bytes; /* of the file that was scanned last */
    /* Neighbouring files share their folder, whose path is then looked up only once. */
    const char *folder; /* NULL while none is open */
    int folder_descriptor;
};

/* Visits each whole record, and ignores a torn tail. All scans with one `file` must name the same `arena`. */
int attempt_scan(struct arena *arena, struct attempt_file *file, struct attempt *attempt,
                 record_visitor *visit, void *context, struct error *err);
/* The same, with each record's output in memory. */
int attempt_read(struct arena *arena, struct attempt *attempt, record_visitor *visit, void *context,
                 struct error *err);
/* Reads again a record that a scan has found, but for the job's facts. It lasts until the file's next use. */
int attempt_fetch(struct attempt_file *file, const struct attempt *attempt, uint64_t offset,
                  struct record *record, struct error *err);
/* The disk space of another file in the folder of the one that was scanned last; 0 if it is gone. */
uint64_t attempt_measure_neighbour(const struct attempt_file *file, const char *name);
void attempt_file_close(struct attempt_file *file);

#endif
