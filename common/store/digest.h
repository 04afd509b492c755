/* digest.h: all that a ledger needs of one file of records: how each point ended, but not its output. */
#ifndef QSWEEP_STORE_DIGEST_H
#define QSWEEP_STORE_DIGEST_H

#include "common/store/points.h"
#include "common/store/record.h"

struct judged_record {
    uint64_t offset;
    const struct facts *facts;
    const char *failure; /* why it gives no row, or NULL */
    uint32_t row;
    uint8_t ending;     /* an enum ending */
    bool needs_setting; /* its output is whole, and only a setting of the sweep is missing to read it */
};

struct digest {
    struct attempt *attempt;
    const struct point_list *list; /* of its plan */
    struct judged_record *records;
    size_t record_count;
    uint64_t first_us, last_us; /* when its first point started and its last one ended; 0 without any */
};

/* Where what is read goes, by how long it is needed. */
struct digest_arenas {
    struct arena *results; /* facts and failures */
    struct arena *records;
    struct arena *files; /* optional: small files are kept here, for a caller that reads their rows next */
};

/* Fills in the digests, and their attempts, from the files. With no `reading`, a point that exited 0 is
 * accepted. */
int digests_read(struct digest_arenas arenas, struct digest *const *digests, size_t count,
                 const struct reading *reading, struct error *err);

#endif
