/* relay.h: brings the rows that several threads write to one writer, in order and in fixed memory. */
#ifndef QSWEEP_AGGREGATE_RELAY_H
#define QSWEEP_AGGREGATE_RELAY_H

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

struct relay {
    struct table_writer *writer;
    bool is_direct; /* there is one thread, which writes its own blocks */
    pthread_mutex_t lock;
    pthread_cond_t has_block, has_room;
    struct block *waiting, *spare;
    size_t waiting_count, head;
};

void relay_init(struct relay *relay, struct table_writer *writer);
void relay_free(struct relay *relay);
/* An empty block. */
struct block *relay_take(struct relay *relay);
/* Batches count from 0, and each must be given a last block. Waits while too many blocks are waiting. */
void relay_give(struct relay *relay, struct block *block, size_t batch, bool is_last);
/* Writes until `batch_count` batches are through. */
void relay_write(struct relay *relay, size_t batch_count);

#endif
