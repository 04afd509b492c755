#include "common/table/destination.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile draft_to_remove;

static void remove_draft_and_end(int number) {
    const char *draft = draft_to_remove;
    if (draft) unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* Where the signal is ignored or has a handler, the program does not end there, and closes as usual. */
static void remove_draft_on_signals(const char *draft) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    draft_to_remove = draft;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(numbers[i], remove_draft_and_end);
    }
}

static bool means_stdout(const char *path) {
    return !path || same(path, "-") || same(path, "/dev/stdout");
}

bool destination_is_drafted(const char *path) {
    struct stat status;
    return !means_stdout(path) && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static const char *receipt_path(struct arena *arena, const char *path) {
    return arena_printf(arena, "%s/.qsweep-wrote-%s", path_folder(arena, path), path_name(path));
}

/* Any edit changes the size or the time. */
static const char *receipt_text(struct arena *arena, const struct stat *status) {
    return arena_printf(arena, "%jd bytes at %jd.%09ld\n", (intmax_t)status->st_size,
                        (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

void destination_write_receipt(struct arena *arena, const char *path) {
    struct stat status;
    struct error err = {0};
    const char *resolved = path_resolve(arena, path);
    if (!resolved || stat(resolved, &status) != 0) return;
    file_write(receipt_path(arena, resolved), text_of(receipt_text(arena, &status)), O_TRUNC, 0666, &err);
    error_clear(&err); /* without a receipt the file is only better protected */
}

bool destination_has_receipt(struct arena *arena, const char *path) {
    struct stat status;
    struct text receipt;
    struct error err = {0};
    const char *resolved = path_resolve(arena, path);
    bool has = resolved && stat(resolved, &status) == 0 &&
               file_read(arena, receipt_path(arena, resolved), &receipt, &err) == 0 &&
               text_is(receipt, receipt_text(arena, &status));
    error_clear(&err);
    return has;
}

int destination_check_input(struct arena *arena, const char *path, struct error *err) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0 || destination_has_receipt(arena, path)) return 0;
    return error_mistake(err, "%s is both an input and the output; choose another name for -o, or remove it",
                         path);
}

static int open_draft(struct arena *arena, const char *path, struct destination *destination) {
    const char *resolved = path_resolve(arena, path);
    struct stat status;
    if (!resolved || stat(resolved, &status) != 0) {
        mode_t mask = umask(077);
        umask(mask);
        status.st_mode = 0666 & ~mask;
    } else if (access(resolved, W_OK) != 0) {
        return -1;
    }
    destination->path = resolved ? resolved : path;
    char *draft = arena_printf(arena, "%s/.qsweep-XXXXXX", path_folder(arena, destination->path));
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0) return -1;
    remove_draft_on_signals(destination->draft = draft);
    fchmod(descriptor, status.st_mode & 0777);
    return descriptor;
}

int destination_open(struct arena *arena, const char *path, struct destination *destination,
                     struct error *err) {
    *destination = (struct destination){.name = "stdout", .descriptor = STDOUT_FILENO, .held.arena = arena};
    if (means_stdout(path)) {
        fflush(stdout);
        return 0;
    }
    destination->name = path;
    destination->descriptor = destination_is_drafted(path) ? open_draft(arena, path, destination)
                                                           : open(path, O_WRONLY | O_CLOEXEC);
    return destination->descriptor < 0 ? error_system(err, "write", path) : 0;
}

/* A file system writes faster into space that was set aside in large pieces. Not all can do that. */
static void reserve_space(struct destination *destination, size_t length) {
    enum { FIRST_RESERVE = 4 << 20, LARGEST_RESERVE = 32 << 20 };
    uint64_t end = destination->written + length;
    if (end < FIRST_RESERVE || end <= destination->reserved) return;
    destination->reserved = end + (end < LARGEST_RESERVE ? end : LARGEST_RESERVE);
    if (fallocate(destination->descriptor, FALLOC_FL_KEEP_SIZE, (off_t)destination->written,
                  (off_t)(destination->reserved - destination->written)) != 0)
        destination->reserved = UINT64_MAX;
}

static void write_bytes(struct destination *destination, struct text bytes) {
    if (destination->failure) return;
    if (destination->draft) reserve_space(destination, bytes.length);
    if (write_all(destination->descriptor, bytes) < 0) destination->failure = errno;
    destination->written += bytes.length;
}

/* It also writes faster in whole steps, so a draft holds back what is left over. */
void destination_write(struct destination *destination, struct text bytes) {
    enum { STEP = 64 * 1024 };
    struct buffer *held = &destination->held;
    if (!destination->draft) {
        write_bytes(destination, bytes);
        return;
    }
    size_t filling = held->length ? STEP - held->length : 0;
    if (filling > bytes.length) filling = bytes.length;
    buffer_append(held, bytes.data, filling);
    if (held->length == STEP) {
        write_bytes(destination, buffer_text(held));
        held->length = 0;
    }
    size_t whole = (bytes.length - filling) / STEP * STEP;
    write_bytes(destination, (struct text){bytes.data + filling, whole});
    buffer_append(held, bytes.data + filling + whole, bytes.length - filling - whole);
}

static void finish_draft(struct destination *destination) {
    write_bytes(destination, buffer_text(&destination->held));
    if (destination->reserved && !destination->failure &&
        ftruncate(destination->descriptor, (off_t)destination->written) != 0)
        destination->failure = errno;
}

int destination_close(struct destination *destination, struct error *err) {
    if (destination->draft) finish_draft(destination);
    int failure = destination->failure;
    if (destination->descriptor != STDOUT_FILENO && close(destination->descriptor) != 0 && !failure)
        failure = errno;
    if (destination->draft && !failure && rename(destination->draft, destination->path) != 0) failure = errno;
    if (destination->draft && failure) unlink(destination->draft);
    draft_to_remove = NULL;
    errno = failure;
    return failure ? error_system(err, "write", destination->name) : 0;
}

void destination_discard(struct destination *destination) {
    struct error ignored = {0};
    destination->failure = ECANCELED;
    destination_close(destination, &ignored);
    error_clear(&ignored);
}
