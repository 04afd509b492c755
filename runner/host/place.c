#include "runner/host/place.h"

#include "common/base/files.h"
#include "common/base/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TAKEN = 1, HOST_SAYS_TAKEN = 3 };

const char *this_host_name(struct arena *arena) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return arena_strdup(arena, name);
}

static int locate_here(struct arena *arena, struct store_place *place, struct error *err) {
    place->home_host = this_host_name(arena);
    place->home_inode = path_inode(arena, place->path);
    place->home_path = path_absolute(arena, place->path);
    return place->home_path ? 0 : error_system(err, "find", place->path);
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

/* A move within a file system keeps the inode, and a copy does not. */
bool place_is_home_of(const struct store_place *place, const struct plan *plan) {
    return same(plan->home_inode, place->home_inode) ||
           (same(plan->home_host, place->home_host) && same(plan->home_path, place->home_path));
}

/* Sets a flag for each of the `names` that `folder` lacks. */
static bool *find_missing(struct arena *arena, struct host *host, const char *folder, struct strings names,
                          struct error *err) {
    bool *is_missing = ARENA_NEW(arena, bool, names.count + 1);
    if (!host_is_remote(host)) {
        for (size_t i = 0; i < names.count; i++) {
            int there = file_is_there(path_join(arena, folder, names.items[i]), err);
            if (there < 0) return NULL;
            is_missing[i] = !there;
        }
        return is_missing;
    }
    struct text flags;
    if (host_do(arena, host, arena_printf(arena, "list_missing %s", shell_word(arena, folder)), names, &flags,
                err) < 0)
        return NULL;
    for (size_t i = 0; i < names.count && i < flags.length; i++) is_missing[i] = flags.data[i] == '1';
    return is_missing;
}

int place_has(struct arena *arena, const struct store_place *place, const char *name, struct error *err) {
    const bool *is_missing = find_missing(arena, place->host, place->home_path, STRINGS(name), err);
    return is_missing ? !*is_missing : -1;
}

/* A parcel on its way into a store. */
struct delivery {
    struct host *host;
    const char *staged;
    bool durable;
    time_t dated; /* on this machine, when the files' ages count back from */
};

/* `survivor` is a file of the same parcel that was delivered earlier, or NULL. */
static int date_delivery(struct arena *arena, struct delivery *delivery, const char *survivor, size_t age_s,
                         struct error *err) {
    if (host_is_remote(delivery->host)) {
        const char *age = arena_printf(arena, "%zu", age_s);
        return host_request(arena, delivery->host, "date_parcel", STRINGS(survivor ? survivor : "", age),
                            err);
    }
    struct stat status;
    delivery->dated = survivor && stat(survivor, &status) == 0 ? status.st_mtime + (time_t)age_s : time(NULL);
    return 0;
}

static int put_file(struct arena *arena, const struct delivery *delivery, const char *path,
                    const struct parcel_file *file, struct error *err) {
    struct text content = file->content;
    if (file->load && file->load(arena, file->source, &content, err) < 0) return -1;
    mode_t mode = (file->executable ? 0777 : 0666) & ~file->withheld;
    if (host_is_remote(delivery->host)) {
        struct strings words =
            STRINGS(delivery->staged, path, arena_printf(arena, "%zu", content.length),
                    arena_printf(arena, "0%o", mode), arena_printf(arena, "%zu", file->age_s));
        if (host_request(arena, delivery->host, "receive", words, err) < 0) return -1;
        return host_send(delivery->host, content, err);
    }
    if (folder_make(path_folder(arena, path), err) < 0 ||
        file_write(path, content, O_EXCL | (delivery->durable ? O_DSYNC : 0), mode, err) < 0)
        return -1;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = delivery->dated - (time_t)file->age_s}};
    if (file->age_s && utimensat(AT_FDCWD, path, times, 0) != 0) return error_system(err, "write", path);
    return 0;
}

static int rename_staged(struct arena *arena, const struct delivery *delivery, const char *target,
                         struct error *err) {
    struct host *host = delivery->host;
    if (!host_is_remote(host)) {
        if (rename(delivery->staged, target) == 0) return 0;
        return errno == ENOTEMPTY || errno == EEXIST ? TAKEN : error_system(err, "create", target);
    }
    struct answer answer;
    if (host_run(arena, host, "publish", STRINGS(delivery->staged, target), &answer, err) < 0) return -1;
    if (answer.status == 0) return 0;
    if (answer.status == HOST_SAYS_TAKEN) return TAKEN;
    host_close(host); /* after a file that it could not write, it takes no more requests */
    return host_failure(host, answer.output, err);
}

static int deliver(struct arena *arena, struct delivery delivery, const char *target,
                   const struct parcel *parcel, struct error *err) {
    delivery.staged = arena_printf(arena, "%s/.staged-%s", path_folder(arena, target), random_name(arena));
    int rc = 0;
    for (size_t i = 0; i < parcel->file_count && rc == 0; i++) {
        struct arena scratch = {0};
        const struct parcel_file *file = &parcel->files[i];
        const char *path =
            parcel->is_folder ? path_join(&scratch, delivery.staged, file->name) : delivery.staged;
        rc = put_file(&scratch, &delivery, path, file, err);
        arena_free(&scratch);
    }
    if (rc == 0) rc = rename_staged(arena, &delivery, target, err);
    if (rc != 0 && !host_is_remote(delivery.host)) folder_remove(delivery.staged);
    return rc;
}

static const char *target_path(struct arena *arena, const struct store_place *place,
                               const struct parcel *parcel) {
    return *parcel->target ? path_join(arena, place->home_path, parcel->target) : place->home_path;
}

int place_publish(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                  struct error *err) {
    struct delivery delivery = {.host = place->host, .durable = parcel->durable};
    if (date_delivery(arena, &delivery, NULL, 0, err) < 0) return -1;
    return deliver(arena, delivery, target_path(arena, place, parcel), parcel, err);
}

/* Files that are put back are dated like those that stayed, so that make and running jobs see no edit. */
static int restore_files(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                         struct strings *restored, struct error *err) {
    const char *folder = target_path(arena, place, parcel);
    struct strings names = {0};
    for (size_t i = 0; i < parcel->file_count; i++) strings_add(arena, &names, parcel->files[i].name);
    const bool *is_missing = find_missing(arena, place->host, folder, names, err);
    if (!is_missing) return -1;
    size_t stayed = 0;
    while (stayed < names.count && is_missing[stayed]) stayed++;
    const char *survivor = stayed < names.count ? path_join(arena, folder, names.items[stayed]) : NULL;
    struct delivery delivery = {.host = place->host, .durable = parcel->durable};
    if (date_delivery(arena, &delivery, survivor, survivor ? parcel->files[stayed].age_s : 0, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        if (!is_missing[i]) continue;
        const struct parcel one = {.files = &parcel->files[i], .file_count = 1};
        if (deliver(arena, delivery, path_join(arena, folder, names.items[i]), &one, err) < 0) return -1;
        if (restored) strings_add(arena, restored, names.items[i]);
    }
    return 0;
}

int place_provide(struct arena *arena, const struct store_place *place, const struct parcel *parcel,
                  struct strings *restored, struct error *err) {
    if (restored) *restored = (struct strings){0};
    int has = place_has(arena, place, parcel->target, err);
    if (has < 0) return -1;
    if (!has) return place_publish(arena, place, parcel, err) < 0 ? -1 : 0;
    return parcel->is_folder ? restore_files(arena, place, parcel, restored, err) : 0;
}
