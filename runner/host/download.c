#include "runner/host/download.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_PART = 8 << 20, PARTS_PER_REQUEST = 200, ONE_BY_ONE = 1 };

struct part {
    struct download *download;
    uint64_t offset, length;
};

struct transfer {
    struct arena *arena;
    const struct store_place *place;
    const char *staged;
};

/* Writing at an offset, and not at the end, lets two commands fetch at once. */
static int write_at(const char *path, const struct part *part, struct text content, struct error *err) {
    int flags = O_WRONLY | O_CLOEXEC | O_NOFOLLOW | (part->offset ? 0 : O_CREAT | O_EXCL);
    int descriptor = open(path, flags, part->download->mode | S_IWUSR);
    if (descriptor < 0) return error_system(err, "write", path);
    bool written =
        lseek(descriptor, (off_t)part->offset, SEEK_SET) >= 0 && write_all(descriptor, content) == 0;
    int rc = written ? 0 : error_system(err, "write", path);
    if (close(descriptor) != 0 && rc == 0) rc = error_system(err, "write", path);
    return rc;
}

/* A plan's folder appears together with its file `plan`. */
static int rename_with_folder(struct arena *arena, const char *staged, const char *path, struct error *err) {
    const char *folder = arena_printf(arena, "%s.folder", staged);
    int rc = folder_make(folder, err);
    const char *inside = path_join(arena, folder, path_name(path));
    if (rc == 0 && rename(staged, inside) != 0) rc = error_system(err, "write", path);
    if (rc == 0 && rename(folder, path_folder(arena, path)) != 0 && rename(inside, path) != 0)
        rc = error_system(err, "write", path);
    folder_remove(folder);
    return rc;
}

static int store_part(struct arena *arena, const struct transfer *transfer, const struct part *part,
                      struct text content, struct error *err) {
    struct download *download = part->download;
    const char *path = path_join(arena, transfer->place->path, download->file->name);
    if (download->result != DOWNLOAD_PENDING) return 0;
    if (part->offset == 0) unlink(transfer->staged);
    if (write_at(download->offset ? path : transfer->staged, part, content, err) < 0) return -1;
    if (part->offset + part->length < download->file->size) return 0;
    download->result = DOWNLOAD_DONE;
    if (download->offset || rename(transfer->staged, path) == 0) return 0;
    return errno == ENOENT ? rename_with_folder(arena, transfer->staged, path, err)
                           : error_system(err, "write", path);
}

static void note_failed_part(const struct transfer *transfer, struct download *download,
                             struct answer answer) {
    const char *cause = answer.status ? strrchr(answer.output.data, ':') : NULL;
    if (download->result != DOWNLOAD_PENDING) return;
    download->result = !cause || strstr(cause, strerror(ENOENT)) ? DOWNLOAD_CHANGED : DOWNLOAD_REFUSED;
    if (cause)
        download->problem = arena_printf(transfer->arena, "cannot read %s:%s/%s%.*s",
                                         transfer->place->host->ssh_host, transfer->place->home_path,
                                         download->file->name, TEXT_ARGS(text_trim(text_of(cause))));
}

static int fetch_parts(const struct transfer *transfer, const struct part *parts, size_t count,
                       struct error *err) {
    struct arena *arena = transfer->arena;
    struct host *host = transfer->place->host;
    struct strings words = {0};
    strings_add(arena, &words, transfer->place->home_path);
    for (const struct part *part = parts; part < parts + count; part++)
        strings_add_all(arena, &words,
                        STRINGS(part->download->file->name, arena_printf(arena, "%" PRIu64, part->offset),
                                arena_printf(arena, "%" PRIu64, part->length)));
    int rc = host_request(arena, host, "send_parts", words, err);
    for (const struct part *part = parts; part < parts + count && rc == 0; part++) {
        struct arena scratch = {0};
        struct answer answer = {0};
        rc = host_receive(&scratch, host, &answer, err);
        if (rc == 0 && (answer.status != 0 || answer.output.length != part->length))
            note_failed_part(transfer, part->download, answer);
        if (rc == 0) rc = store_part(&scratch, transfer, part, answer.output, err);
        arena_free(&scratch);
    }
    if (rc < 0) host_close(host); /* the answers still on their way belong to no request */
    return rc;
}

/* One cat for many whole files, where a process for each would take a millisecond. The right total shows that
 * each still has its listed size. Returns ONE_BY_ONE if that fails. */
static int fetch_whole_files(const struct transfer *transfer, const struct part *parts, size_t count,
                             struct error *err) {
    uint64_t total = 0;
    for (const struct part *part = parts; part < parts + count; part++) {
        total += part->length;
        if (part->length != part->download->file->size || total > LARGEST_PART) return ONE_BY_ONE;
    }
    struct arena scratch = {0};
    struct strings words = {0};
    for (const struct part *part = parts; part < parts + count; part++)
        strings_add(&scratch, &words,
                    path_join(&scratch, transfer->place->home_path, part->download->file->name));
    struct answer answer = {0};
    int rc = host_run(&scratch, transfer->place->host, "cat --", words, &answer, err);
    if (rc == 0 && (answer.status != 0 || answer.output.length != total)) rc = ONE_BY_ONE;
    struct text content = {.data = answer.output.data};
    for (const struct part *part = parts; part < parts + count && rc == 0; part++) {
        content.length = part->length;
        rc = store_part(&scratch, transfer, part, content, err);
        content.data += part->length;
    }
    arena_free(&scratch);
    return rc;
}

/* Saved files can shrink as well as grow, and so could fool the total of a batch with results in it. */
static size_t batch_length(const struct part *parts, size_t left) {
    bool is_saved = parts[0].download->file->role == ROLE_SAVED;
    size_t count = 1;
    while (count < left && count < PARTS_PER_REQUEST &&
           (parts[count].download->file->role == ROLE_SAVED) == is_saved)
        count++;
    return count;
}

int download_all(struct arena *arena, const struct store_place *place, struct download *downloads,
                 size_t count, struct error *err) {
    struct part *parts = NULL;
    size_t part_count = 0;
    for (struct download *download = downloads; download < downloads + count; download++) {
        uint64_t offset = download->offset;
        do {
            uint64_t left = download->file->size - offset, length = left < LARGEST_PART ? left : LARGEST_PART;
            *ARENA_PUSH(arena, parts, part_count) =
                (struct part){.download = download, .offset = offset, .length = length};
            offset += length;
        } while (offset < download->file->size);
    }
    const struct transfer transfer = {
        .arena = arena,
        .place = place,
        .staged = arena_printf(arena, "%s/.staged-%s", place->path, random_name(arena))};
    int rc = 0;
    for (size_t first = 0, length; first < part_count && rc == 0; first += length) {
        length = batch_length(parts + first, part_count - first);
        rc = fetch_whole_files(&transfer, parts + first, length, err);
        if (rc == ONE_BY_ONE) rc = fetch_parts(&transfer, parts + first, length, err);
    }
    if (count) unlink(transfer.staged);
    return rc;
}
