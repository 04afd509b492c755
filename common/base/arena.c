#include "common/base/arena.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    LARGE_PAGE = 2 << 20,
    SMALL_BLOCK_SIZE = 64 * 1024,
    LARGE_BLOCK_SIZE = 8 << 20,
    LARGE_FROM = 1 << 20,
#ifdef __SANITIZE_ADDRESS__
    OWN_BLOCK_FROM = 1, /* so that the sanitizer sees the end of every allocation */
#else
    OWN_BLOCK_FROM = 8 * 1024, /* large allocations grow by realloc and leave no copy behind */
#endif
};

struct arena_block {
    _Alignas(max_align_t) struct arena_block *next;
    struct arena_block *previous;
    size_t lead; /* the unused bytes in front of it */
};

static void *link_block(struct arena *arena, struct arena_block *block) {
    block->next = arena->blocks;
    block->previous = NULL;
    if (arena->blocks) arena->blocks->previous = block;
    arena->blocks = block;
    return block + 1;
}

static void unlink_block(struct arena *arena, const struct arena_block *block) {
    if (block->next) block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &arena->blocks) = block->next;
}

/* Filling a large block costs more in page faults than in writing, unless its pages are large too. The advice
 * covers the allocator's whole mapping, or realloc could no longer move it. */
static void ask_for_large_pages(char *memory) {
    size_t before = (uintptr_t)memory % PAGE;
    madvise(memory - before, before + malloc_usable_size(memory), MADV_HUGEPAGE);
}

/* A large block starts at a large page, since the allocator has already touched the one before. */
static struct arena_block *new_block(size_t size, bool is_zeroed) {
    bool is_large = size >= LARGE_PAGE;
    size_t total = sizeof(struct arena_block) + size + (is_large ? LARGE_PAGE : 0);
    char *memory = is_zeroed ? calloc(1, total) : malloc(total);
    if (!memory) out_of_memory();
    if (is_large) ask_for_large_pages(memory);
    size_t lead = is_large ? -(uintptr_t)memory % LARGE_PAGE : 0;
    struct arena_block *block = (void *)(memory + lead);
    block->lead = lead;
    return block;
}

static struct arena_block *resized_block(struct arena_block *block, size_t size) {
    size_t lead = block->lead;
    char *memory = realloc((char *)block - lead, lead + sizeof *block + size);
    if (!memory) out_of_memory();
    if (size / 2 >= LARGE_PAGE) ask_for_large_pages(memory);
    return (void *)(memory + lead);
}

/* An arena that has grown large goes on in blocks that can have large pages, and that go back to the
 * system when they are freed. */
static void add_shared_block(struct arena *arena) {
    size_t size = arena->shared_size < LARGE_FROM ? SMALL_BLOCK_SIZE : LARGE_BLOCK_SIZE;
    arena->next = link_block(arena, new_block(size, false));
    arena->left = size;
    arena->shared_size += size;
}

static void *take_shared(struct arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left || !arena->next) add_shared_block(arena);
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_alloc(struct arena *arena, size_t size) {
    if (size >= OWN_BLOCK_FROM) return link_block(arena, new_block(size, true));
    return memset(take_shared(arena, size), 0, size);
}

void *arena_grow(struct arena *arena, void *old, size_t old_size, size_t new_size) {
    if (old_size < OWN_BLOCK_FROM) {
        void *larger = arena_alloc(arena, new_size);
        return old_size ? memcpy(larger, old, old_size) : larger;
    }
    struct arena_block *block = (struct arena_block *)old - 1;
    unlink_block(arena, block);
    return link_block(arena, resized_block(block, new_size));
}

/* The capacity is the next power of two, so it need not be stored. */
void *arena_make_room(struct arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 0) return arena_alloc(arena, item_size);
    if ((count & (count - 1)) == 0)
        items = arena_grow(arena, items, count * item_size, 2 * count * item_size);
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

char *arena_copy(struct arena *arena, const char *data, size_t length) {
    char *copy =
        length + 1 < OWN_BLOCK_FROM ? take_shared(arena, length + 1) : arena_alloc(arena, length + 1);
    copy[length] = '\0';
    return length ? memcpy(copy, data, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string));
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void arena_adopt(struct arena *arena, struct arena *from) {
    for (struct arena_block *block = from->blocks, *next; block; block = next) {
        next = block->next;
        link_block(arena, block);
    }
    *from = (struct arena){0};
}

void arena_free(struct arena *arena) {
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free((char *)block - block->lead);
    }
    *arena = (struct arena){0};
}
