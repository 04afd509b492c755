/* ordered_output.h: brings the rows that several threads write to one writer, in order and in fixed memory.
 */
#ifndef QSWEEP_AGGREGATE_SCAN_ORDERED_OUTPUT_H
#define QSWEEP_AGGREGATE_SCAN_ORDERED_OUTPUT_H

#include "common/table/writer.h"

#include <pthread.h>

enum { BLOCK_SIZE = 256 * 1024 };

struct block {
    struct buffer rows;
    struct arena arena;
    size_t batch;
    bool is_last; /* of its batch */
    struct block *next;
};

struct ordered_output {
    struct table_writer *writer;
    bool is_direct; /* there is one thread, which writes its own blocks */
    pthread_mutex_t lock;
    pthread_cond_t has_block, has_room;
    struct block *waiting, *spare;
    size_t waiting_count, head;
};

void ordered_output_init(struct ordered_output *ordered, struct table_writer *writer);
void ordered_output_free(struct ordered_output *ordered);
/* An empty block. */
struct block *ordered_output_take(struct ordered_output *ordered);
/* Batches count from 0, and each must be given a last block. Waits while too many blocks are waiting. */
void ordered_output_give(struct ordered_output *ordered, struct block *block, size_t batch, bool is_last);
/* Writes until `batch_count` batches are through. */
void ordered_output_write(struct ordered_output *ordered, size_t batch_count);

#endif
