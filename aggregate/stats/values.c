#include "aggregate/stats/values.h"

enum { FIRST_PIECE = 16 << 10, LARGEST_PIECE = 8 << 20 };
enum { FIRST_CHUNK = 2, LARGEST_CHUNK = 256 };

struct value_chunk {
    struct value_chunk *previous;
    size_t capacity;
    double values[];
};

void *slab_take(struct slab *slab, size_t size) {
    if (size > slab->left) {
        if (slab->piece_size < LARGEST_PIECE)
            slab->piece_size = slab->piece_size ? 2 * slab->piece_size : FIRST_PIECE;
        slab->left = size > slab->piece_size ? size : slab->piece_size;
        slab->next = arena_alloc(slab->arena, slab->left);
    }
    slab->left -= size;
    slab->next += size;
    return slab->next - size;
}

void values_grow(struct slab *slab, struct values *values) {
    size_t before = values->last ? values->last->capacity : 0;
    size_t capacity = !before                  ? FIRST_CHUNK
                      : before < 16            ? 3 * before
                      : before < LARGEST_CHUNK ? before + 16
                                               : before;
    struct value_chunk *chunk = slab_take(slab, sizeof *chunk + capacity * sizeof(double));
    chunk->previous = values->last;
    chunk->capacity = capacity;
    values->last = chunk;
    values->next = chunk->values;
    values->end = chunk->values + capacity;
}

static size_t chunk_count(const struct values *values, const struct value_chunk *chunk) {
    return chunk == values->last ? (size_t)(values->next - chunk->values) : chunk->capacity;
}

void values_list_runs(const struct values *values, struct buffer *runs) {
    for (; values; values = values->more) {
        size_t count = 0;
        for (const struct value_chunk *chunk = values->last; chunk; chunk = chunk->previous) count++;
        struct value_run *added = (void *)buffer_reserve(runs, count * sizeof *added);
        runs->length += count * sizeof *added;
        for (struct value_chunk *chunk = values->last; chunk; chunk = chunk->previous)
            added[--count] = (struct value_run){.values = chunk->values, .count = chunk_count(values, chunk)};
    }
}

void values_multiply(const struct values *values, double factor) {
    for (struct value_chunk *chunk = values->last; chunk; chunk = chunk->previous)
        for (size_t i = 0; i < chunk_count(values, chunk); i++)
            if (isfinite(chunk->values[i] * factor)) chunk->values[i] *= factor;
}
