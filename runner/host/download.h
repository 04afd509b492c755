/* download.h: brings listed files of a remote store into its copy. */
#ifndef QSWEEP_HOST_DOWNLOAD_H
#define QSWEEP_HOST_DOWNLOAD_H

#include "runner/host/listing.h"

enum download_result {
    DOWNLOAD_PENDING,
    DOWNLOAD_DONE,
    DOWNLOAD_CHANGED, /* a job removed or shortened the file after it was listed */
    DOWNLOAD_REFUSED, /* `problem` says why */
};

struct download {
    const struct listed_file *file;
    uint64_t offset; /* the copy has this much and the rest is added; with 0 it is replaced */
    mode_t mode;     /* for a new file */
    enum download_result result;
    const char *problem;
};

/* A file that replaces another, or that must be whole, is written under a hidden name first. */
int download_all(struct arena *arena, const struct store_place *place, struct download *downloads,
                 size_t count, struct error *err);

#endif
