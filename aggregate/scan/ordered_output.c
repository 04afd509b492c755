#include "aggregate/scan/ordered_output.h"

#include <stdlib.h>

/* The batch whose turn it is may always go on, or nothing would. */
enum { MOST_WAITING = 48, MOST_OF_HEAD = 4, BLOCK_SPARE = 16 * 1024 };

void ordered_output_init(struct ordered_output *ordered, struct table_writer *writer) {
    *ordered = (struct ordered_output){.writer = writer,
                                       .lock = PTHREAD_MUTEX_INITIALIZER,
                                       .has_block = PTHREAD_COND_INITIALIZER,
                                       .has_room = PTHREAD_COND_INITIALIZER};
}

void ordered_output_free(struct ordered_output *ordered) {
    for (struct block *block; (block = ordered->spare); free(block)) {
        ordered->spare = block->next;
        arena_free(&block->arena);
    }
}

struct block *ordered_output_take(struct ordered_output *ordered) {
    pthread_mutex_lock(&ordered->lock);
    struct block *block = ordered->spare;
    if (block) ordered->spare = block->next;
    pthread_mutex_unlock(&ordered->lock);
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

static size_t count_of_head(const struct ordered_output *ordered) {
    size_t count = 0;
    for (const struct block *block = ordered->waiting; block; block = block->next)
        count += block->batch == ordered->head;
    return count;
}

static size_t weight(const struct block *block) {
    return block->rows.length < 2 * BLOCK_SIZE ? 1 : block->rows.length / BLOCK_SIZE;
}

void ordered_output_give(struct ordered_output *ordered, struct block *block, size_t batch, bool is_last) {
    if (ordered->is_direct) {
        table_writer_rows(ordered->writer, buffer_text(&block->rows));
        block->next = ordered->spare;
        ordered->spare = block;
        return;
    }
    block->batch = batch;
    block->is_last = is_last;
    block->next = NULL;
    pthread_mutex_lock(&ordered->lock);
    while (batch == ordered->head ? count_of_head(ordered) >= MOST_OF_HEAD
                                  : ordered->waiting_count >= MOST_WAITING)
        pthread_cond_wait(&ordered->has_room, &ordered->lock);
    struct block **end = &ordered->waiting;
    while (*end) end = &(*end)->next;
    *end = block;
    ordered->waiting_count += weight(block);
    if (batch == ordered->head) pthread_cond_signal(&ordered->has_block);
    pthread_mutex_unlock(&ordered->lock);
}

void ordered_output_write(struct ordered_output *ordered, size_t batch_count) {
    pthread_mutex_lock(&ordered->lock);
    while (ordered->head < batch_count) {
        struct block **link = &ordered->waiting;
        while (*link && (*link)->batch != ordered->head) link = &(*link)->next;
        struct block *block = *link;
        if (!block) {
            pthread_cond_wait(&ordered->has_block, &ordered->lock);
            continue;
        }
        *link = block->next;
        ordered->waiting_count -= weight(block);
        ordered->head += block->is_last;
        pthread_cond_broadcast(&ordered->has_room);
        pthread_mutex_unlock(&ordered->lock);
        table_writer_rows(ordered->writer, buffer_text(&block->rows));
        pthread_mutex_lock(&ordered->lock);
        block->next = ordered->spare;
        ordered->spare = block;
    }
    pthread_mutex_unlock(&ordered->lock);
}
