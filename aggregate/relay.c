#include "aggregate/relay.h"

#include <stdlib.h>

/* The batch whose turn it is may always go on, or nothing would. */
enum { MOST_WAITING = 48, MOST_OF_HEAD = 4, BLOCK_SPARE = 16 * 1024 };

void relay_init(struct relay *relay, struct table_writer *writer) {
    *relay = (struct relay){.writer = writer,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_block = PTHREAD_COND_INITIALIZER,
                            .has_room = PTHREAD_COND_INITIALIZER};
}

void relay_free(struct relay *relay) {
    for (struct block *block; (block = relay->spare); free(block)) {
        relay->spare = block->next;
        arena_free(&block->arena);
    }
}

struct block *relay_take(struct relay *relay) {
    pthread_mutex_lock(&relay->lock);
    struct block *block = relay->spare;
    if (block) relay->spare = block->next;
    pthread_mutex_unlock(&relay->lock);
    if (!block && !(block = calloc(1, sizeof *block))) out_of_memory();
    /* A huge row must not leave every block that it passed through huge. */
    if (!block->rows.capacity || block->rows.capacity > 3 * BLOCK_SIZE) {
        arena_free(&block->arena);
        block->rows = (struct buffer){.arena = &block->arena};
        buffer_reserve(&block->rows, BLOCK_SIZE + BLOCK_SPARE);
    }
    block->rows.length = 0;
    return block;
}

static size_t count_of_head(const struct relay *relay) {
    size_t count = 0;
    for (const struct block *block = relay->waiting; block; block = block->next)
        count += block->batch == relay->head;
    return count;
}

static size_t weight(const struct block *block) {
    return block->rows.length < 2 * BLOCK_SIZE ? 1 : block->rows.length / BLOCK_SIZE;
}

void relay_give(struct relay *relay, struct block *block, size_t batch, bool is_last) {
    if (relay->is_direct) {
        table_writer_rows(relay->writer, buffer_text(&block->rows));
        block->next = relay->spare, relay->spare = block;
        return;
    }
    block->batch = batch, block->is_last = is_last, block->next = NULL;
    pthread_mutex_lock(&relay->lock);
    while (batch == relay->head ? count_of_head(relay) >= MOST_OF_HEAD : relay->waiting_count >= MOST_WAITING)
        pthread_cond_wait(&relay->has_room, &relay->lock);
    struct block **end = &relay->waiting;
    while (*end) end = &(*end)->next;
    *end = block, relay->waiting_count += weight(block);
    if (batch == relay->head) pthread_cond_signal(&relay->has_block);
    pthread_mutex_unlock(&relay->lock);
}

void relay_write(struct relay *relay, size_t batch_count) {
    pthread_mutex_lock(&relay->lock);
    while (relay->head < batch_count) {
        struct block **link = &relay->waiting;
        while (*link && (*link)->batch != relay->head) link = &(*link)->next;
        struct block *block = *link;
        if (!block) {
            pthread_cond_wait(&relay->has_block, &relay->lock);
            continue;
        }
        *link = block->next, relay->waiting_count -= weight(block), relay->head += block->is_last;
        pthread_cond_broadcast(&relay->has_room);
        pthread_mutex_unlock(&relay->lock);
        table_writer_rows(relay->writer, buffer_text(&block->rows));
        pthread_mutex_lock(&relay->lock);
        block->next = relay->spare, relay->spare = block;
    }
    pthread_mutex_unlock(&relay->lock);
}
