/* store_size.h: the disk space that a store takes on its host. */
#ifndef QSWEEP_HOST_STORE_SIZE_H
#define QSWEEP_HOST_STORE_SIZE_H

#include "common/store/ledger.h"
#include "runner/host/place.h"

/* What need not be walked, since a ledger has measured it. Starts zeroed. */
struct counted_files {
    uint64_t bytes;
    struct strings names; /* N for each plan whose files are counted, and N/NAME for each folder in it */
};

/* The ledger must be of a store on this machine, and read with a cache that has sizes. */
void counted_files_add(struct arena *arena, struct counted_files *counted, const struct ledger *ledger);
/* In bytes; 0 if it could not be measured. It walks only the folders that have changed since the last time.
 * The place must be located. */
uint64_t store_size(struct arena *arena, const struct store_place *place,
                    const struct counted_files *counted);
/* Such as "1.8 GiB". */
const char *size_in_words(struct arena *arena, uint64_t bytes);

#endif
