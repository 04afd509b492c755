/* walk.h: takes a few threads through the parts of a dataset, a batch of neighbours at a time. */
#ifndef QSWEEP_AGGREGATE_SCAN_WALK_H
#define QSWEEP_AGGREGATE_SCAN_WALK_H

#include "aggregate/scan/cursor.h"
#include "common/base/workers.h"

#include <stdatomic.h>

struct walk {
    /* Set by the caller. `worker` is below MOST_WORKERS, and one thread has it. */
    struct dataset *data;
    void *context;
    /* Returns false to stop the walk. A large plain file may come in pieces, each with a visit. */
    bool (*visit)(struct walk *walk, size_t worker, size_t batch, struct cursor *cursor);
    void (*end_batch)(struct walk *walk, size_t worker,
                      size_t batch); /* optional; called even once stopped */
    /* Optional: runs on the calling thread, beside the workers. It is told 0 if it must call walk_alone. */
    void (*oversee)(struct walk *walk, size_t started);
    size_t samples; /* visit only so many parts, evenly spread; 0 for all */

    bool keeps_totals;
    bool is_final; /* what the visits do cannot be taken back, so files are not cut into pieces */

    size_t batch_count;
    atomic_bool stopped;
    /* A point that was taken as done gave no rows, or a piece of a file had more than rows: drop what was
     * gathered, call dataset_judge, walk again. */
    bool must_judge;
    struct findings findings; /* of all threads; the dataset's `results` are set from them */

    size_t visit_count, batch_size;
    struct visit *visits; /* NULL unless some file is cut */
    atomic_size_t next_batch;
    struct arena *arenas;
    struct cursor **cursors;
};

void walk_run(struct walk *walk);
void walk_alone(struct walk *walk);
/* Sets the dataset's `results` from the headers of all parts, or of some. With `judging`, this also reads the
 * points' rows if that is still to do, so that a later walk meets no surprise. */
int walk_survey(struct dataset *data, size_t samples, bool judging, struct error *err);
/* After the walk whose rows were used: adds its findings to the dataset's, and checks the columns of --where.
 */
int walk_conclude(struct walk *walk, struct error *err);
int walk_check_filter(const struct dataset *data, struct error *err);

#endif
