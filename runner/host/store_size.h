/* store_size.h: the disk space that a store takes on its host. */
#ifndef QSWEEP_HOST_STORE_SIZE_H
#define QSWEEP_HOST_STORE_SIZE_H

#include "runner/host/place.h"

/* Starts to measure, which walks only the folders that have changed since the last time. The place must be
 * located. If this succeeds, store_size_receive must be the next use of its host. */
bool store_size_start(struct arena *arena, const struct store_place *place);
/* In bytes; 0 if it could not be measured. */
uint64_t store_size_receive(struct arena *arena, const struct store_place *place);
/* Such as "1.8 GiB". */
const char *size_in_words(struct arena *arena, uint64_t bytes);

#endif
