#include "runner/host/place.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TAKEN = 1, HOST_SAYS_TAKEN = 3 };

/* Resolves as much of the path as exists. */
static const char *absolute_path(struct arena *arena, const char *path) {
    const char *resolved = path_resolve(arena, path), *folder = path_folder(arena, path);
    if (resolved || same(folder, path)) return resolved;
    const char *name = basename(arena_strdup(arena, path)), *parent = absolute_path(arena, folder);
    if (!parent || same(name, ".")) return parent;
    return same(name, "..") ? path_folder(arena, parent) : path_join(arena, parent, name);
}

static int locate_here(struct arena *arena, struct store_place *place, struct error *err) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    place->home_host = arena_strdup(arena, host);
    place->home_inode = path_inode(arena, place->path);
    return (place->home_path = absolute_path(arena, place->path)) ? 0
                                                                  : error_system(err, "find", place->path);
}

int place_locate(struct arena *arena, struct store_place *place, const char *home, struct error *err) {
    if (!host_is_remote(place->host)) return locate_here(arena, place, err);
    struct text lines;
    if (host_do(arena, place->host, arena_printf(arena, "introduce %s", home), (struct strings){0}, &lines,
                err) < 0)
        return -1;
    place->home_host = text_string(arena, text_cut(&lines, '\n'));
    place->home_inode = text_string(arena, text_cut(&lines, '\n'));
    place->home_path = arena_copy(arena, lines.data, lines.length - (lines.length > 0));
    return 0;
}

int place_has(struct arena *arena, const struct store_place *place, const char *name, struct error *err) {
    const char *path = path_join(arena, place->home_path, name);
    if (!host_is_remote(place->host)) return file_exists(path);
    struct answer answer;
    return host_run(arena, place->host, "test -e", STRINGS(path), &answer, err) < 0 ? -1 : answer.status == 0;
}

static int put_file(struct arena *arena, struct host *host, const char *path, const struct parcel_file *file,
                    bool durable, time_t start, struct error *err) {
    struct text content = file->content;
    if (file->load && file->load(arena, file->source, &content, err) < 0) return -1;
    if (!host_is_remote(host)) {
        if (folder_make(path_folder(arena, path), err) < 0) return -1;
        if (file_write(path, content, O_EXCL | (durable ? O_DSYNC : 0), file->executable ? 0777 : 0666, err) <
            0)
            return -1;
        struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = start - (time_t)file->age_s}};
        return !file->age_s || utimensat(AT_FDCWD, path, times, 0) == 0 ? 0
                                                                        : error_system(err, "write", path);
    }
    const char *length = arena_printf(arena, "%zu", content.length);
    struct text request = host_request(
        arena, "receive",
        STRINGS(path, length, file->executable ? "x" : "-", arena_printf(arena, "%zu", file->age_s)));
    return host_send(host, request, err) < 0 ? -1 : host_send(host, content, err);
}

static int put_files(struct host *host, const char *staged, const struct parcel *parcel, struct error *err) {
    int rc = 0;
    time_t start = time(NULL);
    for (size_t i = 0; i < parcel->file_count && rc == 0; i++) {
        struct arena scratch = {0};
        const struct parcel_file *file = &parcel->files[i];
        rc = put_file(&scratch, host, parcel->is_folder ? path_join(&scratch, staged, file->name) : staged,
                      file, parcel->durable, start, err);
        arena_free(&scratch);
    }
    return rc;
}

static int rename_staged(struct arena *arena, struct host *host, const char *staged, const char *target,
                         struct error *err) {
    if (!host_is_remote(host)) {
        if (rename(staged, target) == 0) return 0;
        return errno == ENOTEMPTY || errno == EEXIST ? TAKEN : error_system(err, "create", target);
    }
    struct answer answer;
    if (host_run(arena, host, "publish", STRINGS(staged, target), &answer, err) < 0) return -1;
    if (answer.status == HOST_SAYS_TAKEN) return TAKEN;
    return answer.status ? error_set(err, "%s: %s", host->ssh_host, answer.output.data) : 0;
}

int place_publish(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                  struct error *err) {
    const char *target =
        *parcel->target ? path_join(arena, place->home_path, parcel->target) : place->home_path;
    const char *staged = arena_printf(arena, "%s/.staged-%s", path_folder(arena, target), random_name(arena));
    int rc = put_files(place->host, staged, parcel, err);
    if (rc == 0) rc = rename_staged(arena, place->host, staged, target, err);
    if (rc != 0 && !host_is_remote(place->host)) folder_remove(staged);
    return rc;
}
