#include "common/store/queue.h"

#include <stdlib.h>

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const struct queue_entry *)a)->name, ((const struct queue_entry *)b)->name);
}

void queue_sort(struct queue *queue) {
    if (queue->entry_count)
        qsort(queue->entries, queue->entry_count, sizeof *queue->entries, compare_entries);
}

const struct queue_entry *queue_find(const struct queue *queue, const char *name, size_t *count) {
    size_t first = 0;
    for (size_t end = queue->entry_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (strcmp(queue->entries[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (*count = 0; first + *count < queue->entry_count && same(queue->entries[first + *count].name, name);)
        ++*count;
    return *count ? &queue->entries[first] : NULL;
}
