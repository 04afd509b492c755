#include "runner/housekeeping/snapshot.h"

#include "common/base/files.h"
#include "runner/host/download.h"

#include <fcntl.h>
#include <sys/stat.h>

#define NAMES_FILE ".qsweep-files" /* in a snapshot of format 1; it is no source */

static int refuse_lost(const char *path, struct error *err) {
    return error_set(err,
                     "%s has gone, through a purge or clean; run that revision once more, which puts it back "
                     "and runs no point again",
                     path);
}

static int fetch(struct arena *arena, const struct store_place *from, const struct listed_file *files,
                 size_t count, struct error *err) {
    struct download *downloads = ARENA_NEW(arena, struct download, count + 1);
    for (size_t i = 0; i < count; i++) {
        downloads[i] = (struct download){.file = &files[i], .mode = files[i].mode & S_IXUSR ? 0777 : 0666};
        if (folder_make(path_folder(arena, path_join(arena, from->path, files[i].name)), err) < 0) return -1;
    }
    if (download_all(arena, from, downloads, count, err) < 0) return -1;
    for (size_t i = 0; i < count; i++) {
        if (downloads[i].result == DOWNLOAD_REFUSED) return error_set(err, "%s", downloads[i].problem);
        if (downloads[i].result != DOWNLOAD_DONE)
            return refuse_lost(path_join(arena, from->home_path, files[i].name), err);
        /* The order of the times matters to make. */
        const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, files[i].modified};
        utimensat(AT_FDCWD, path_join(arena, from->path, files[i].name), times, 0);
    }
    return 0;
}

int snapshot_copy(struct arena *arena, const struct store_place *place, const struct plan *plan,
                  const char *folder, struct snapshot *snapshot, struct error *err) {
    *snapshot = (struct snapshot){0};
    if (!*plan->snapshot) return 0;
    const struct store_place from = {.host = place->host,
                                     .path = folder,
                                     .home_path =
                                         arena_printf(arena, "%s/src/%s", place->home_path, plan->snapshot)};
    struct store_listing listing;
    if (folder_listing_take(arena, &from, &listing, err) < 0) return -1;
    if (listing.closed.count)
        return error_set(err, "cannot read %s/%s: Permission denied", from.home_path,
                         listing.closed.items[0]);
    for (const struct listed_file *file = listing.files; file < listing.files + listing.count; file++)
        if (!same(file->name, NAMES_FILE)) *ARENA_PUSH(arena, snapshot->files, snapshot->count) = *file;
    if (!snapshot->count) return refuse_lost(from.home_path, err);
    return fetch(arena, &from, snapshot->files, snapshot->count, err);
}
