#include "common/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_to_end(int descriptor, struct buffer *content) {
    struct stat status;
    if (fstat(descriptor, &status) == 0) buffer_reserve(content, (size_t)status.st_size + 1024);
    for (;;) {
        char *end = buffer_reserve(content, 1024);
        ssize_t got = read(descriptor, end, content->capacity - content->length - 1);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return -1;
        end[got] = '\0';
        if (got == 0) return 0;
        content->length += (size_t)got;
    }
}

static int file_append_to(struct buffer *content, const char *path, struct error *err) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int rc = descriptor < 0 ? -1 : read_to_end(descriptor, content);
    int cause = errno;
    if (rc < 0) error_system(err, "read", path);
    if (descriptor >= 0) close(descriptor);
    errno = cause;
    return rc;
}

int file_read(struct arena *arena, const char *path, struct text *content, struct error *err) {
    struct buffer buffer = {.arena = arena};
    int rc = file_append_to(&buffer, path, err);
    *content = buffer_text(&buffer);
    return rc;
}

int write_all(int descriptor, struct text content) {
    while (content.length) {
        ssize_t written = write(descriptor, content.data, content.length);
        if (written < 0 && errno != EINTR) return -1;
        if (written < 0) continue;
        content.data += written;
        content.length -= (size_t)written;
    }
    return 0;
}

int file_write(const char *path, struct text content, int flags, mode_t mode, struct error *err) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, mode);
    if (descriptor < 0) return error_system(err, "write", path);
    int rc = write_all(descriptor, content) < 0 ? error_system(err, "write", path) : 0;
    if (close(descriptor) != 0 && rc == 0) rc = error_system(err, "write", path);
    return rc;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

int file_is_there(const char *path, struct error *err) {
    if (file_exists(path)) return 1;
    return errno == ENOENT || errno == ENOTDIR ? 0 : error_system(err, "read", path);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t disk_bytes(const struct stat *status) {
    return (uint64_t)status->st_blocks * 512;
}

int folder_visit(const char *path, bool (*visit)(void *context, const char *name), void *context,
                 struct error *err) {
    DIR *folder = opendir(path);
    if (!folder) return error_system(err, "read", path);
    struct dirent *entry;
    for (errno = 0; (entry = readdir(folder)); errno = 0)
        if (!same(entry->d_name, ".") && !same(entry->d_name, "..") && !visit(context, entry->d_name)) break;
    int rc = !entry && errno ? error_system(err, "read", path) : 0;
    closedir(folder);
    return rc;
}

struct name_list {
    struct arena *arena;
    struct strings *names;
};

static bool add_name(void *context, const char *name) {
    const struct name_list *list = context;
    strings_add(list->arena, list->names, arena_strdup(list->arena, name));
    return true;
}

int folder_list_unsorted(struct arena *arena, const char *path, struct strings *names, struct error *err) {
    *names = (struct strings){0};
    return folder_visit(path, add_name, &(struct name_list){.arena = arena, .names = names}, err);
}

int folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err) {
    int rc = folder_list_unsorted(arena, path, names, err);
    strings_sort(*names);
    return rc;
}

/* Looking at a folder that could not be made must not replace the cause in errno. */
static bool make_one_folder(const char *path) {
    if (mkdir(path, 0777) == 0) return true;
    int cause = errno;
    bool exists = is_folder(path);
    if (cause != EEXIST || file_exists(path)) errno = cause == EEXIST ? ENOTDIR : cause;
    return exists;
}

int folder_make(const char *path, struct error *err) {
    char partial[PATH_MAX];
    if (make_one_folder(path)) return 0;
    if (snprintf(partial, sizeof partial, "%s/", path) >= PATH_MAX) return error_system(err, "create", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!make_one_folder(partial)) return error_system(err, "create", partial);
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *path_join(struct arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    char *path = arena_alloc(arena, length + strlen(name) + 2), *end = stpcpy(path, folder);
    if (length && end[-1] != '/') *end++ = '/';
    stpcpy(end, name);
    return path;
}

const char *path_folder(struct arena *arena, const char *path) {
    return dirname(arena_strdup(arena, path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_ending(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

bool path_lies_in(const char *path, const char *folder) {
    struct text rest = text_of(path);
    return same(folder, "/") || (text_skip(&rest, folder) && (!rest.length || rest.data[0] == '/'));
}

const char *path_resolve(struct arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_strdup(arena, resolved) : NULL;
}

const char *path_absolute(struct arena *arena, const char *path) {
    const char *resolved = path_resolve(arena, path), *folder = path_folder(arena, path);
    if (resolved || same(folder, path)) return resolved;
    const char *name = basename(arena_strdup(arena, path)), *parent = path_absolute(arena, folder);
    if (!parent || same(name, ".")) return parent;
    return same(name, "..") ? path_folder(arena, parent) : path_join(arena, parent, name);
}

const char *path_inode(struct arena *arena, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? arena_printf(arena, "%ju", (uintmax_t)status.st_ino) : "";
}

bool same_file(struct arena *arena, const char *a, const char *b) {
    if (same(a, b)) return true;
    if (!same(path_name(a), path_name(b))) return false;
    const char *left = path_resolve(arena, a), *right = path_resolve(arena, b);
    return left && right && same(left, right);
}
