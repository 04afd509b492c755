#include "common/base/sort.h"

#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

void sort_numbers(uint64_t *numbers, size_t count) {
    if (count) qsort(numbers, count, sizeof *numbers, compare_numbers);
}
