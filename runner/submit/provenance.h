/* provenance.h: where a submission comes from: its project, its files and its commit. */
#ifndef QSWEEP_SUBMIT_PROVENANCE_H
#define QSWEEP_SUBMIT_PROVENANCE_H

#include "runner/host/place.h"
#include "runner/points/campaign.h"

/* The sweep file and the site files, as a plan's folder keeps them. */
struct saved_files {
    struct parcel_file *items;
    size_t count;
    const char *hash;
    mode_t withheld; /* by any of them, and so from a job script */
};

struct saved_files saved_files_of(struct arena *arena, const struct campaign *campaign);
/* HOST:PATH of the sweep's folder, or of the working folder for a built-in sweep. */
const char *project_of(struct arena *arena, const struct campaign *campaign);
/* Of the git repository that holds the sources, with "+" behind it if they or the sweep file have changes; ""
 * if there is none. */
const char *commit_of(struct arena *arena, const struct campaign *campaign);

#endif
