#include "runner/site/new_name.h"

#include "common/base/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 100 };

const char *new_name(struct arena *arena, const char *typed, struct error *err) {
    const char *ending = strrchr(typed, '.');
    size_t length = ending && same(ending, ".lua") ? (size_t)(ending - typed) : strlen(typed);
    bool is_plain = length > 0 && length <= LONGEST_NAME && typed[0] != '.' && typed[0] != '-';
    for (size_t i = 0; i < length; i++)
        is_plain &= isalnum((unsigned char)typed[i]) || strchr("_.-", typed[i]);
    if (is_plain) return arena_copy(arena, typed, length);
    error_mistake(err, "expected a name of up to %d letters, digits and _.-, found \"%s\"", LONGEST_NAME,
                  typed);
    return NULL;
}

int refuse_existing(const char *path, struct error *err) {
    struct stat status;
    if (lstat(path, &status) != 0) return 0;
    return error_mistake(err, "%s exists already and is left as it is; remove it, or choose another name",
                         path);
}

int write_new_file(const char *path, struct text content, struct error *err) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return error_system(err, "create", path);
    int rc = write_all(descriptor, content) < 0 ? error_system(err, "write", path) : 0;
    if (close(descriptor) != 0 && rc == 0) rc = error_system(err, "write", path);
    if (rc < 0) unlink(path);
    return rc;
}
