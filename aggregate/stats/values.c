#include "aggregate/stats/values.h"

enum { SMALL_PIECE = 16 << 10, LARGE_PIECE = 8 << 20, LARGE_FROM = 512 << 10 };
enum { FIRST_CHUNK = 8, CHUNK_STEP = 16, LARGEST_CHUNK = 256 };

/* It stands behind a chunk's values, where a list's `end` points. */
struct chunk_tail {
    double *previous_end;
    size_t capacity;
};

void *slab_take(struct slab *slab, size_t size) {
    if (size > slab->left) {
        size_t piece = slab->size < LARGE_FROM ? SMALL_PIECE : LARGE_PIECE;
        slab->left = size > piece ? size : piece;
        slab->size += slab->left;
        slab->next = arena_alloc(slab->arena, slab->left);
    }
    slab->left -= size;
    slab->next += size;
    return slab->next - size;
}

/* NULL for the end of the values that the list holds itself. */
static const struct chunk_tail *tail_at(const struct values *values, const double *end) {
    return end == values->first + FIRST_VALUES ? NULL : (const void *)end;
}

void values_grow(struct slab *slab, struct values *values) {
    if (!values->end) {
        values->next = values->first;
        values->end = values->first + FIRST_VALUES;
        return;
    }
    const struct chunk_tail *last = tail_at(values, values->end);
    size_t capacity = last ? last->capacity : FIRST_CHUNK;
    if (last && capacity < LARGEST_CHUNK) capacity += CHUNK_STEP;
    double *chunk = slab_take(slab, capacity * sizeof *chunk + sizeof(struct chunk_tail));
    struct chunk_tail *tail = (void *)(chunk + capacity);
    *tail = (struct chunk_tail){.previous_end = values->end, .capacity = capacity};
    values->next = chunk;
    values->end = chunk + capacity;
}

/* The values of the piece that ends at `*end`, which moves to the piece before it, or to NULL. */
static struct value_run take_run(const struct values *values, double **end) {
    const struct chunk_tail *tail = tail_at(values, *end);
    double *start = *end - (tail ? tail->capacity : FIRST_VALUES);
    const double *filled = *end == values->end ? values->next : *end;
    *end = tail ? tail->previous_end : NULL;
    return (struct value_run){.values = start, .count = (size_t)(filled - start)};
}

void values_list_runs(const struct values *values, struct buffer *runs) {
    for (; values; values = values->more) {
        size_t count = 0;
        for (double *end = values->end; end; take_run(values, &end)) count++;
        struct value_run *added = (void *)buffer_reserve(runs, count * sizeof *added);
        runs->length += count * sizeof *added;
        for (double *end = values->end; count;) added[--count] = take_run(values, &end);
    }
}

void values_multiply(const struct values *values, double factor) {
    for (double *end = values->end; end;) {
        struct value_run run = take_run(values, &end);
        for (size_t i = 0; i < run.count; i++)
            if (isfinite(run.values[i] * factor)) run.values[i] *= factor;
    }
}
