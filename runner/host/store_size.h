/* store_size.h: the disk space that a store takes on its host. */
#ifndef QSWEEP_HOST_STORE_SIZE_H
#define QSWEEP_HOST_STORE_SIZE_H

#include "runner/host/place.h"

/* One request, which walks only the folders that have changed since the last call. The place must be located.
 */
int store_size(struct arena *arena, const struct store_place *place, uint64_t *bytes, struct error *err);
/* Such as "1.8 GiB". */
const char *size_in_words(struct arena *arena, uint64_t bytes);

#endif
