#include "runner/host/saved_folders.h"

#include "common/base/files.h"
#include "common/base/shell.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool saved_file_has_folder(struct arena *arena, const struct store_listing *listing,
                           const struct listed_file *file) {
    for (const char *name = file->name; strchr(name, '/');) {
        name = path_folder(arena, name);
        const struct listed_file *folder = store_listing_find(listing, ROLE_SAVED, name);
        if (!folder || !S_ISDIR(folder->mode)) return false;
    }
    return true;
}

static uint64_t plan_number(const struct listed_file *file) {
    return strtoull(file->name, NULL, 10);
}

/* When a job of the file's plan last wrote a record. */
static time_t last_record_s(const struct store_listing *listing, const struct listed_file *file) {
    time_t last = 0;
    for (const struct listed_file *record = listing->files; record < listing->files + listing->count;
         record++)
        if (record->role == ROLE_RECORD && plan_number(record) == plan_number(file) &&
            record->modified.tv_sec > last)
            last = record->modified.tv_sec;
    return last;
}

/* A file that went while its job was at work was a temporary one. One that went later was purged, and the
 * copy is all that is left of it. The folder's time tells which. */
static int remove_temporary_files(struct arena *arena, const char *path, const struct store_listing *listing,
                                  const struct listed_file *folder, struct error *err) {
    struct strings names;
    if (strings_find(listing->closed, folder->name) >= 0) return 0;
    if (folder_list(arena, path, &names, err) < 0) return -1;
    for (size_t i = 0; i < names.count; i++) {
        if (store_listing_find(listing, ROLE_SAVED, path_join(arena, folder->name, names.items[i]))) continue;
        if (folder->modified.tv_sec > last_record_s(listing, folder)) return 0;
        folder_remove(path_join(arena, path, names.items[i]));
    }
    return 0;
}

static int mirror_folder(struct arena *arena, const char *path, const struct store_listing *listing,
                         const struct listed_file *folder, struct error *err) {
    if (file_exists(path)) return remove_temporary_files(arena, path, listing, folder, err);
    if (mkdir(path, (folder->mode & 0777) | S_IRWXU) == 0 || is_folder(path)) return 0;
    return error_system(err, "create", path);
}

static int mirror_links(struct arena *arena, const struct store_place *place, struct strings names,
                        struct error *err) {
    struct text targets;
    const char *command = arena_printf(arena, "read_links %s", shell_word(arena, place->home_path));
    if (host_do(arena, place->host, command, names, &targets, err) < 0) return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, place->path, names.items[i]);
        struct text target = text_cut(&targets, '\0');
        unlink(path);
        if (target.length && symlink(target.data, path) != 0) return error_system(err, "create", path);
    }
    return 0;
}

int saved_folders_mirror(struct arena *arena, const struct store_place *place,
                         const struct store_listing *listing, struct error *err) {
    struct strings links = {0};
    for (const struct listed_file *file = listing->files; file < listing->files + listing->count; file++) {
        if (file->role != ROLE_SAVED || !strchr(file->name, '/') ||
            !saved_file_has_folder(arena, listing, file))
            continue;
        const char *path = path_join(arena, place->path, file->name);
        struct stat ours;
        if (lstat(path, &ours) == 0 && (ours.st_mode & S_IFMT) != (file->mode & S_IFMT)) folder_remove(path);
        if (S_ISLNK(file->mode)) strings_add(arena, &links, file->name);
        if (S_ISDIR(file->mode) && mirror_folder(arena, path, listing, file, err) < 0) return -1;
    }
    return links.count ? mirror_links(arena, place, links, err) : 0;
}
