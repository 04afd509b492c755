/* saved_folders.h: the folders and links that points saved, in the copy of a remote store. */
#ifndef QSWEEP_HOST_SAVED_FOLDERS_H
#define QSWEEP_HOST_SAVED_FOLDERS_H

#include "runner/host/listing.h"

/* Makes the listed folders and links, and removes what a job has removed. Afterwards each listed file can be
 * written without passing through a link. The plans' own folders must be there already. */
int saved_folders_mirror(struct arena *arena, const struct store_place *place,
                         const struct store_listing *listing, struct error *err);
/* False for a saved file whose folder is not listed as a folder, and which must not be written. */
bool saved_file_has_folder(struct arena *arena, const struct store_listing *listing,
                           const struct listed_file *file);

#endif
