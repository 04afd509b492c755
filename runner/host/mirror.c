#include "runner/host/mirror.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/store/fields.h"
#include "runner/host/download.h"
#include "runner/host/saved_folders.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the copy holds of a listed file. */
struct held {
    const struct listed_file *file;
    const char *path;
    bool exists;
    struct stat status;
    uint64_t good_length; /* how much of it need not come again */
    bool is_verified;     /* that much is known to be the same, and is not just taken to be */
};

struct update {
    struct arena arena;
    const struct store_place *place;
    bool is_exact;
    bool is_shared; /* the copy lies in a folder in which a group works together */
    struct store_listing listing;
    struct strings settled;
    struct mirror_tally tally;
};

int mirror_origin(struct arena *arena, const char *path, struct mirror_origin *origin, struct error *err) {
    const char *file = path_join(arena, path, "remote");
    int there = file_is_there(file, err);
    if (there <= 0) return there;
    struct text lines;
    if (file_read(arena, file, &lines, err) < 0) return -1;
    *origin = (struct mirror_origin){
        .ssh_host = field_lookup(arena, lines, "host"),
        .ssh_jump = field_lookup(arena, lines, "jump"),
        .path = field_lookup(arena, lines, "path"),
        .is_first_copy = same(field_lookup(arena, lines, "copy_inode"), path_inode(arena, path))};
    if (*origin->ssh_host && origin->ssh_host[0] != '-' && origin->ssh_jump[0] != '-' &&
        origin->path[0] == '/')
        return 1;
    return error_set(err, "%s: the file is damaged", file);
}

int mirror_refuse(const struct store_place *place, const char *home_path, struct error *err) {
    return error_set(err,
                     "%s is not a copy of %s:%s, which is another store or has been removed; keep it under "
                     "another name, or choose another --dir",
                     place->path, place->host->ssh_host, home_path);
}

/* In a shared folder, whoever may read a file must also be able to bring it up to date. */
static mode_t mode_in_copy(const struct update *update, mode_t mode) {
    return (mode & 0777) | (S_ISDIR(mode) ? S_IRWXU : 0) |
           (update->is_shared && (mode & S_IRGRP) ? S_IWGRP : 0);
}

static int replace_if_changed(struct update *update, const char *name, struct text content,
                              struct error *err) {
    struct arena *arena = &update->arena;
    const char *path = path_join(arena, update->place->path, name);
    struct text old = {0};
    if (file_exists(path) && file_read(arena, path, &old, err) < 0) return -1;
    if (text_equal(old, content)) return 0;
    const char *staged = arena_printf(arena, "%s/.staged-%s", update->place->path, random_name(arena));
    int rc = file_write(staged, content, O_EXCL, mode_in_copy(update, update->listing.identity_mode), err);
    if (rc == 0 && rename(staged, path) != 0) rc = error_system(err, "write", path);
    if (rc < 0) unlink(staged);
    return rc;
}

static int update_identity(struct update *update, bool has_copy, struct error *err) {
    struct arena *arena = &update->arena;
    const struct store_place *place = update->place;
    struct text ours, theirs = update->listing.identity;
    if (has_copy) {
        if (file_read(arena, path_join(arena, place->path, "store"), &ours, err) < 0) return -1;
        if (!theirs.length || !same(field_lookup(arena, ours, "id"), field_lookup(arena, theirs, "id")))
            return mirror_refuse(place, place->home_path, err);
    }
    if (!theirs.length) return 0;
    struct stat folder;
    if (folder_make(path_join(arena, place->path, "points"), err) < 0) return -1;
    update->is_shared =
        stat(place->path, &folder) == 0 && (folder.st_mode & S_ISGID) && (folder.st_mode & S_IWGRP);
    struct buffer origin = {.arena = arena};
    field_line(&origin, "host", place->host->ssh_host);
    field_line(&origin, "jump", place->host->ssh_jump ? place->host->ssh_jump : "");
    field_line(&origin, "path", place->home_path);
    field_line(&origin, "copy_inode", path_inode(arena, place->path));
    /* The origin comes first, so that a copy is never taken for a store of this machine. */
    if (replace_if_changed(update, "remote", buffer_text(&origin), err) < 0) return -1;
    return replace_if_changed(update, "store", theirs, err);
}

static bool has_same_time(const struct held *held) {
    return held->status.st_mtim.tv_sec == held->file->modified.tv_sec &&
           held->status.st_mtim.tv_nsec == held->file->modified.tv_nsec;
}

/* A poll trusts that files only grow. An exact update checks whatever size and time do not vouch for. */
static struct held look_at_copy(struct update *update, const struct listed_file *file) {
    struct held held = {.file = file, .path = path_join(&update->arena, update->place->path, file->name)};
    held.exists = lstat(held.path, &held.status) == 0 && S_ISREG(held.status.st_mode);
    if (!held.exists) return held;
    uint64_t size = (uint64_t)held.status.st_size;
    bool grows = file->role >= ROLE_RECORD && (held.status.st_mode & S_IWUSR);
    held.is_verified = size == file->size && has_same_time(&held);
    if (size == file->size || (grows && size < file->size)) held.good_length = size;
    /* Another command has fetched since this listing was taken. */
    if (size > file->size && (!update->is_exact || file->role == ROLE_RECORD)) held.good_length = size;
    return held;
}

static bool needs_checksum(const struct held *held) {
    return held->good_length && held->good_length <= held->file->size && !held->is_verified;
}

static int verify_starts(struct update *update, struct held *all, size_t count, struct error *err) {
    struct arena *arena = &update->arena;
    const struct store_place *place = update->place;
    struct strings words = {0};
    for (const struct held *held = all; held < all + count; held++)
        if (needs_checksum(held))
            strings_add_all(arena, &words,
                            STRINGS(held->file->name, arena_printf(arena, "%" PRIu64, held->good_length)));
    if (!words.count) return 0;
    struct host here = {0};
    struct text ours, theirs;
    int rc = host_do(arena, &here, arena_printf(arena, "sum_starts %s", shell_word(arena, place->path)),
                     words, &ours, err);
    host_close(&here);
    if (rc < 0 ||
        host_do(arena, place->host, arena_printf(arena, "sum_starts %s", shell_word(arena, place->home_path)),
                words, &theirs, err) < 0)
        return -1;
    for (struct held *held = all; held < all + count; held++) {
        if (!needs_checksum(held)) continue;
        held->is_verified = text_equal(text_cut(&ours, '\n'), text_cut(&theirs, '\n'));
        if (!held->is_verified) held->good_length = 0;
    }
    return 0;
}

/* The copy gets the file's own time only once it is known to be the same. Another user's copy keeps its mode
 * and time, which costs a checksum at each fetch. */
static void stamp(const struct update *update, const struct held *held) {
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, held->file->modified};
    if (!held->is_verified || held->file->is_fresh) times[1].tv_sec--;
    chmod(held->path, mode_in_copy(update, held->file->mode));
    utimensat(AT_FDCWD, held->path, times, AT_SYMLINK_NOFOLLOW);
}

static bool ends_in_last_word(const char *path, uint64_t size) {
    char tail[512];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    ssize_t got = pread(descriptor, tail, sizeof tail, size > sizeof tail ? (off_t)(size - sizeof tail) : 0);
    close(descriptor);
    const char *line = got > 1 && tail[got - 1] == '\n' ? memrchr(tail, '\n', (size_t)got - 1) : NULL;
    if (!line) return false;
    struct text last = {line + 1, (size_t)(tail + got - line - 1)};
    return text_is(last, "#last finished\n") || text_is(last, "#stop\n");
}

/* Later polls pass over what cannot change any more. A job that ran to its end is not started again. */
static void settle_if_complete(struct update *update, const struct held *held) {
    const struct listed_file *file = held->file;
    if (file->role < ROLE_RECORD) strings_add(&update->arena, &update->settled, file->name);
    if (file->role != ROLE_RECORD || file->is_fresh || !ends_in_last_word(held->path, file->size)) return;
    strings_add(&update->arena, &update->settled, file->name);
    struct text rest = text_of(file->name);
    struct text script = text_cut(&rest, '.');
    struct text task = text_cut(&rest, '.');
    if (memchr(rest.data, '.', rest.length) == strrchr(rest.data, '.')) /* the job's own record */
        strings_add(&update->arena, &update->settled,
                    arena_printf(&update->arena, "%.*s.%.*s.log", TEXT_ARGS(script), TEXT_ARGS(task)));
}

static bool needs_download(const struct held *held) {
    return !held->exists || held->good_length < held->file->size ||
           held->good_length < (uint64_t)held->status.st_size;
}

/* States are told from plans, point lists, ids and records. Any other file may be private to another user. */
static int finish_download(struct update *update, struct held *held, const struct download *download,
                           struct error *err) {
    const struct listed_file *file = held->file;
    if (download->result == DOWNLOAD_DONE) {
        update->tally.files++;
        update->tally.bytes += file->size - download->offset;
        held->is_verified |= download->offset == 0;
        stamp(update, held);
        settle_if_complete(update, held);
        return 0;
    }
    const char *problem =
        download->problem
            ? download->problem
            : arena_printf(&update->arena, "%s changed while it was being copied; fetch again", held->path);
    if (file->role <= ROLE_PLAN || file->role == ROLE_RECORD || same(path_name(file->name), "ids"))
        return error_set(err, "%s", problem);
    if (update->is_exact) note("%s", problem);
    if (download->result == DOWNLOAD_REFUSED) strings_add(&update->arena, &update->settled, file->name);
    return 0;
}

static int update_files(struct update *update, bool of_saved, struct error *err) {
    struct arena *arena = &update->arena;
    const struct store_listing *listing = &update->listing;
    struct held *all = ARENA_NEW(arena, struct held, listing->count + 1);
    size_t count = 0;
    for (const struct listed_file *file = listing->files; file < listing->files + listing->count; file++)
        if (S_ISREG(file->mode) && (file->role == ROLE_SAVED) == of_saved &&
            (!of_saved || saved_file_has_folder(arena, listing, file)))
            all[count++] = look_at_copy(update, file);
    if (update->is_exact && verify_starts(update, all, count, err) < 0) return -1;

    struct download *downloads = ARENA_NEW(arena, struct download, count + 1), *next = downloads;
    for (const struct held *held = all; held < all + count; held++)
        if (needs_download(held))
            *next++ = (struct download){.file = held->file,
                                        .offset = held->good_length,
                                        .mode = mode_in_copy(update, held->file->mode)};
    if (download_all(arena, update->place, downloads, (size_t)(next - downloads), err) < 0) return -1;

    next = downloads;
    for (struct held *held = all; held < all + count; held++) {
        if (needs_download(held)) {
            if (finish_download(update, held, next++, err) < 0) return -1;
            continue;
        }
        if (update->is_exact) stamp(update, held);
        settle_if_complete(update, held);
    }
    return 0;
}

static int update_saved(struct update *update, struct error *err) {
    const struct store_listing *listing = &update->listing;
    const struct store_place *place = update->place;
    for (const struct listed_file *file = listing->files; file < listing->files + listing->count; file++)
        if (!strchr(file->name, '/') &&
            folder_make(path_join(&update->arena, place->path, file->name), err) < 0)
            return -1;
    if (saved_folders_mirror(&update->arena, place, listing, err) < 0) return -1;
    for (const struct listed_file *file = listing->files; file < listing->files + listing->count; file++) {
        const char *path = path_join(&update->arena, place->path, file->name);
        struct stat status;
        if (S_ISDIR(file->mode) && saved_file_has_folder(&update->arena, listing, file) &&
            stat(path, &status) == 0)
            chmod(path, mode_in_copy(update, file->mode) | (status.st_mode & S_ISGID));
    }
    for (size_t i = 0; i < listing->closed.count; i++)
        note("cannot read %s:%s/%s: Permission denied", place->host->ssh_host, place->home_path,
             listing->closed.items[i]);
    return update_files(update, true, err);
}

static int update_copy(struct update *update, struct error *err) {
    const struct store_place *place = update->place;
    int has_copy = file_is_there(path_join(&update->arena, place->path, "store"), err);
    if (has_copy < 0) return -1;
    enum listing_scope scope = has_copy ? LIST_UNSETTLED : LIST_TOP;
    if (store_listing_take(&update->arena, place, update->is_exact ? LIST_DEEP : scope, &update->listing,
                           err) < 0 ||
        update_identity(update, has_copy, err) < 0 || update_files(update, false, err) < 0 ||
        (update->is_exact && update_saved(update, err) < 0))
        return -1;
    return store_listing_settle(&update->arena, place, update->settled, err);
}

int mirror_update(const struct store_place *place, struct mirror_tally *tally, struct error *err) {
    if (!host_is_remote(place->host)) return 0;
    struct update update = {.place = place, .is_exact = tally != NULL};
    int rc = update_copy(&update, err);
    if (tally) *tally = update.tally;
    arena_free(&update.arena);
    return rc;
}
