/* describe.h: names a point in a message. */
#ifndef QSWEEP_STORE_DESCRIBE_H
#define QSWEEP_STORE_DESCRIBE_H

#include "common/store/ledger.h"

/* Such as "bytes=1024 block=128". */
const char *describe_combination(struct arena *arena, const struct entry *entry);
/* Such as "bytes=1024 block=128 repeat=2". */
const char *describe_point(struct arena *arena, const struct entry *entry);

#endif
