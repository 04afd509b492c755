#include "runner/builtin/tree.h"

#include "common/base/files.h"
#include "runner/builtin/embedded.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *embedded_path(const char *path) {
    struct text rest = text_of(path);
    return text_skip(&rest, BUILT_IN) ? rest.data : NULL;
}

/* The name under `folder` that leads to the file; empty if the file is elsewhere. */
static struct text name_under(const char *folder, const struct embedded_file *file) {
    struct text rest = text_of(file->path);
    return text_skip(&rest, folder) && text_skip(&rest, "/") ? text_cut(&rest, '/') : text_of("");
}

static unsigned withheld_by(mode_t mode) {
    mode_t of_others = S_ISDIR(mode) ? S_IXOTH : S_IROTH;
    return (mode & of_others ? 0 : S_IRWXO) | (mode & of_others << 3 ? 0 : S_IRWXG);
}

int tree_inspect(const char *path, struct tree_entry *entry, struct error *err) {
    const char *inside = embedded_path(path);
    *entry = (struct tree_entry){.kind = TREE_FOLDER};
    if (!inside) {
        struct stat status;
        if (stat(path, &status) != 0) return error_system(err, "read", path);
        if (S_ISREG(status.st_mode))
            *entry = (struct tree_entry){.kind = TREE_FILE,
                                         .size = (uint64_t)status.st_size,
                                         .executable = status.st_mode & S_IXUSR,
                                         .modified_ns = status.st_mtim.tv_sec * INT64_C(1000000000) +
                                                        status.st_mtim.tv_nsec};
        else if (!S_ISDIR(status.st_mode))
            entry->kind = S_ISFIFO(status.st_mode) ? TREE_PIPE : TREE_DEVICE;
        entry->withheld = withheld_by(status.st_mode);
        return 0;
    }
    const struct text *content = embedded_find(inside);
    if (content) {
        *entry = (struct tree_entry){.kind = TREE_FILE, .size = content->length};
        return 0;
    }
    for (size_t i = 0; i < embedded_file_count; i++)
        if (name_under(inside, &embedded_files[i]).length) return 0;
    errno = ENOENT;
    return error_system(err, "read", path);
}

int tree_read(struct arena *arena, const char *path, struct text *content, struct error *err) {
    if (!embedded_path(path)) return file_read(arena, path, content, err);
    const struct text *found = embedded_find(embedded_path(path));
    if (!found) {
        errno = ENOENT;
        return error_system(err, "read", path);
    }
    *content = *found;
    return 0;
}

int tree_list(struct arena *arena, const char *path, struct strings *names, struct error *err) {
    if (!embedded_path(path)) return folder_list(arena, path, names, err);
    *names = (struct strings){0};
    for (size_t i = 0; i < embedded_file_count; i++) {
        const char *name = text_string(arena, name_under(embedded_path(path), &embedded_files[i]));
        if (*name) strings_add_once(arena, names, name);
    }
    strings_sort(*names);
    return 0;
}
