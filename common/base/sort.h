/* sort.h: sorting whole numbers. */
#ifndef QSWEEP_BASE_SORT_H
#define QSWEEP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Smallest first. `numbers` may be NULL if there are none. */
void sort_numbers(uint64_t *numbers, size_t count);

#endif
