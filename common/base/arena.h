/* arena.h: memory that is freed all at once. It exits when memory runs out, so callers do not check. */
#ifndef QSWEEP_BASE_ARENA_H
#define QSWEEP_BASE_ARENA_H

#include "common/base/error.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts zeroed, and serves one thread. */
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    size_t shared_size; /* of all the blocks that small allocations share */
};

/* Zeroed, and aligned for pointers and doubles. */
void *arena_alloc(struct arena *arena, size_t size);
/* Enlarges an allocation of exactly `old_size` bytes, which may move. The new part is not zeroed. */
void *arena_grow(struct arena *arena, void *old, size_t old_size, size_t new_size);
/* Copies `length` bytes and adds a NUL. */
char *arena_copy(struct arena *arena, const char *data, size_t length);
char *arena_strdup(struct arena *arena, const char *string);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Moves the memory of `from` to `arena`, which will free it. `from` is left empty. */
void arena_adopt(struct arena *arena, struct arena *from);
/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Appends a zeroed element to an array that only this macro has grown, and points to it. */
#define ARENA_PUSH(arena, items, count)                                                                      \
    ((items) = arena_make_room(arena, (void *)(items), count, sizeof *(items)), &(items)[(count)++])
void *arena_make_room(struct arena *arena, void *items, size_t count, size_t item_size);

#endif
