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
    struct judged_record *records;
    size_t record_count;
    uint64_t first_us, last_us; /* when its first point started and its last one ended; 0 without any */
    uint64_t record_bytes;      /* on disk, where sizes were asked for */
    uint64_t log_bytes;         /* likewise, of the job's log; only in the digest of the job's last file */
};

/* Makes digests, on one thread. */
struct digester {
    struct arena results; /* the facts and failures, which outlast the digests */
    struct arena files;   /* copies of small files */
    struct arena scratch;
    struct output_reader *reader; /* NULL without a reading */
    bool needs_tasks;             /* the reading asks how many a point has */
    struct attempt_file file;
    /* Of the file at hand: */
    struct digest *digest;
    const struct point_list *list;
    struct buffer found; /* its judged records */
    int read_failure;
};

/* With no `reading`, a point that exited 0 is accepted. Up to `room` bytes of small files are kept. */
int digester_open(struct digester *digester, const struct reading *reading, size_t room, struct error *err);
/* Fills in the digest, and its attempt, from the file. `list` is that of its plan. */
int digester_read(struct digester *digester, struct arena *arena, const struct point_list *list,
                  struct digest *digest, struct error *err);
/* Leaves `results` and `files` to the caller. */
void digester_close(struct digester *digester);

#endif
