#include "aggregate/select/inputs.h"

#include "common/base/files.h"
#include "common/base/text_id.h"
#include "common/readers/piece.h"
#include "common/store/store.h"
#include "common/table/destination.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct finder {
    struct arena *arena, scratch;
    const struct read_options *options;
    struct inputs *inputs;
    struct id_map files, folders; /* the folders are those of one operand, which has its own selector */
    uint64_t output_id;
    bool has_met_output;
    bool has_met_hidden;   /* only then can there be a receipt */
    const char *extension; /* that --path-tags asks for, or NULL */
    struct input_store operand;
    size_t matches; /* of the operand, with those that an earlier one has brought */
    /* The folder of the last file named, since a shell pattern names thousands in one. */
    const char *last_folder, *last_store;
    struct stat last_status;
};

/* By folder and name, because hard links in two folders are two results. */
static uint64_t place_id(const struct stat *folder, const char *name) {
    struct hash hash = hash_start();
    hash_number(&hash, folder->st_dev);
    hash_number(&hash, folder->st_ino);
    hash_string(&hash, name);
    return hash_end(hash);
}

static uint64_t resolved_id(struct arena *arena, const char *path) {
    struct stat folder;
    path = path_resolve(arena, path);
    return path && stat(path_folder(arena, path), &folder) == 0 ? place_id(&folder, path_name(path)) : 0;
}

static void add_file(struct finder *finder, struct input_file file, uint64_t id) {
    if (id && id == finder->output_id) {
        finder->has_met_output = true;
        return;
    }
    finder->matches++;
    if (!id || id_is_new(&finder->files, id))
        *ARENA_PUSH(finder->arena, finder->inputs->files, finder->inputs->file_count) = file;
}

static void add_store(struct finder *finder, const char *path) {
    finder->matches++;
    finder->operand.path = arena_strdup(finder->arena, path);
    *ARENA_PUSH(finder->arena, finder->inputs->stores, finder->inputs->store_count) = finder->operand;
}

static void add_problem(struct finder *finder, const char *path) {
    finder->matches++;
    strings_add(finder->arena, &finder->inputs->problems,
                arena_printf(finder->arena, "cannot read %s: %s", path, strerror(errno)));
}

static bool is_table_name(const struct finder *finder, const char *name) {
    const char *dot = strrchr(name, '.');
    /* Many JSON files are settings, so they are read only where there is a sign that they are wanted. */
    return dot && (!strcasecmp(dot, ".csv") || !strcasecmp(dot, ".tsv") || !strcasecmp(dot, ".jsonl") ||
                   (is_set(finder->options->reading.layout_rows) && !strcasecmp(dot, ".json")) ||
                   (finder->extension && same(dot, finder->extension)));
}

/* Each is the entry's type, as one byte, and then its name. */
static int compare_entries(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a + 1, *(const char *const *)b + 1);
}

static struct strings list_entries(struct finder *finder, struct arena *arena, DIR *folder,
                                   const char *path) {
    struct strings entries = {0};
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) break;
        finder->has_met_hidden |= entry->d_name[0] == '.' && entry->d_name[1] && entry->d_name[1] != '.';
        if (entry->d_name[0] == '.') continue;
        char *copy = arena_alloc(arena, strlen(entry->d_name) + 2);
        copy[0] = (char)entry->d_type;
        stpcpy(copy + 1, entry->d_name);
        strings_add(arena, &entries, copy);
    }
    if (errno) add_problem(finder, path);
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    return entries;
}

static void search_folder(struct finder *finder, const char *path);

static void take_entry(struct finder *finder, const char *folder, const struct stat *folder_status, int type,
                       const char *name) {
    bool is_table = is_table_name(finder, name);
    if (type == DT_REG && !is_table) return;
    const char *path = path_join(finder->arena, folder, name), *store;
    struct stat status;
    if (type == DT_UNKNOWN && lstat(path, &status) == 0) type = IFTODT(status.st_mode);
    bool is_link = type == DT_LNK;
    if (is_link || type == DT_UNKNOWN) {
        if (stat(path, &status) != 0) {
            if (is_table) add_problem(finder, path);
            return;
        }
        type = IFTODT(status.st_mode);
    }
    if (type != DT_DIR && (type != DT_REG || !is_table)) return;
    if (is_link && (store = store_around(&finder->scratch, path)))
        add_store(finder, store);
    else if (type == DT_DIR)
        search_folder(finder, path);
    else
        add_file(finder,
                 (struct input_file){.path = path,
                                     .copy = -1,
                                     .has_receipt = finder->has_met_hidden &&
                                                    destination_has_receipt(&finder->scratch, path)},
                 is_link ? resolved_id(&finder->scratch, path) : place_id(folder_status, name));
}

static void search_folder(struct finder *finder, const char *path) {
    DIR *folder = opendir(path);
    if (!folder) {
        add_problem(finder, path);
        return;
    }
    struct arena names = {0};
    struct stat status;
    struct strings entries = {0};
    if (fstat(dirfd(folder), &status) == 0 && id_is_new(&finder->folders, place_id(&status, "")))
        entries = list_entries(finder, &names, folder, path);
    closedir(folder);
    for (size_t i = 0; i < entries.count; i++)
        if (same(entries.items[i] + 1, "store") && store_at(&names, path)) {
            add_store(finder, path);
            entries.count = 0;
        }
    for (size_t i = 0; i < entries.count; i++)
        take_entry(finder, path, &status, entries.items[i][0], entries.items[i] + 1);
    arena_free(&names);
}

static int copy_pipe(struct finder *finder, const char *path, struct error *err) {
    enum { STEP = 64 * 1024 };
    const char *folder = getenv("TMPDIR");
    char *name = arena_printf(&finder->scratch, "%s/qsweep-XXXXXX", folder && *folder ? folder : "/tmp");
    int copy = mkostemp(name, O_CLOEXEC);
    if (copy < 0) return error_system(err, "write", name);
    unlink(name);
    add_file(finder, (struct input_file){.path = path, .copy = copy, .named = true}, 0);
    int from = same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC), rc = 0;
    if (from < 0) return error_system(err, "read", path);
    char *bytes = arena_alloc(&finder->scratch, STEP);
    for (ssize_t got, total = 0; rc == 0 && (got = read(from, bytes, STEP)) != 0; total += got) {
        if (got < 0)
            rc = error_system(err, "read", path);
        else if (write_all(copy, (struct text){bytes, (size_t)got}) < 0)
            rc = error_system(err, "write", name);
        else if (total == 0 && memchr(bytes, 0, got < 16 ? (size_t)got : 16))
            break; /* it will be refused as binary, and may have no end */
    }
    close(from);
    return rc;
}

static int take_file(struct finder *finder, const char *path, bool is_link, struct error *err) {
    const char *folder = path_folder(&finder->scratch, path);
    if (!finder->last_folder || !same(folder, finder->last_folder)) {
        if (stat(folder, &finder->last_status) != 0) return error_system(err, "read", folder);
        finder->last_folder = folder;
        finder->last_store = store_around(&finder->scratch, folder);
    }
    const char *store = is_link ? store_around(&finder->scratch, path) : finder->last_store;
    if (store) {
        add_store(finder, store);
        return 0;
    }
    uint64_t id =
        is_link ? resolved_id(&finder->scratch, path) : place_id(&finder->last_status, path_name(path));
    finder->matches += id == finder->output_id;
    add_file(finder, (struct input_file){.path = path, .copy = -1, .named = true}, id);
    return 0;
}

static int take_path(struct finder *finder, const char *path, struct error *err) {
    struct stat status;
    if (same(path, "-")) return copy_pipe(finder, path, err);
    bool found = lstat(path, &status) == 0, is_link = found && S_ISLNK(status.st_mode);
    if (!found || (is_link && stat(path, &status) != 0)) {
        if (errno == ENOENT || errno == ENOTDIR)
            return error_mistake(err, "%s: no such file or folder", path);
        add_problem(finder, path);
        return 0;
    }
    if (S_ISREG(status.st_mode)) return take_file(finder, path, is_link, err);
    if (!S_ISDIR(status.st_mode)) return copy_pipe(finder, path, err);
    const char *store = store_around(&finder->scratch, path);
    finder->folders = (struct id_map){.arena = &finder->scratch};
    if (store)
        add_store(finder, store);
    else
        search_folder(finder, path);
    return 0;
}

static int take_operand(struct finder *finder, size_t position, struct error *err) {
    const char *typed = finder->options->paths.items[position], *path = typed;
    struct inputs *inputs = finder->inputs;
    finder->operand = (struct input_store){.operand = position};
    for (const char *at = typed + strlen(typed); at > typed && !finder->operand.selector; at--) {
        if (*at != '@' || file_exists(typed)) continue;
        const char *before = arena_copy(finder->arena, typed, (size_t)(at - typed));
        int is_there = file_is_there(before, err);
        if (is_there < 0) return -1;
        if (!is_there) continue;
        path = before;
        finder->operand.selector = at + 1;
    }
    size_t stores = inputs->store_count, files = inputs->file_count;
    finder->matches = 0;
    if (take_path(finder, path, err) < 0) return -1;
    if (finder->operand.selector && !same(finder->operand.selector, "all")) {
        if (inputs->store_count == stores)
            return error_mistake(err, "%s: @ selects in run stores, and %s has none", typed, path);
        inputs->file_count = files;
    }
    if (!finder->matches)
        strings_add(
            finder->arena, &inputs->problems,
            arena_printf(finder->arena,
                         "%s has no run store and no .csv, .tsv or .jsonl file; name other files one by one",
                         path));
    return 0;
}

int inputs_find(struct arena *arena, const struct read_options *options, struct inputs *inputs,
                struct error *err) {
    *inputs = (struct inputs){0};
    struct finder finder = {.arena = arena, .options = options, .inputs = inputs};
    finder.files.arena = &finder.scratch;
    finder.output_id = resolved_id(&finder.scratch, options->output ? options->output : "/dev/stdout");
    if (options->path_tags) finder.extension = strrchr(options->path_tags, '.');
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < options->paths.count; i++) rc = take_operand(&finder, i, err);
    arena_free(&finder.scratch);
    if (rc == 0 && finder.has_met_output && options->output)
        rc = destination_check_input(arena, options->output, err);
    if (rc == 0 && inputs->store_count && !inputs->file_count && options->reading_option)
        return error_mistake(err,
                             "--%s is for plain files, and these inputs are run stores; change the sweep's "
                             "keys, and run it again",
                             options->reading_option);
    if (rc < 0 || inputs->file_count || inputs->store_count) return rc;
    if (inputs->problems.count) return error_set(err, "%s", strings_join(arena, inputs->problems, "\n"));
    return error_mistake(err, "there is nothing to read but the output itself");
}

const struct input_file *inputs_named(const struct inputs *inputs, const char *path) {
    struct stat wanted, status;
    bool exists = stat(path, &wanted) == 0;
    for (const struct input_file *file = inputs->files; file < inputs->files + inputs->file_count; file++) {
        if (!same(path_name(file->path), path_name(path))) continue;
        if (!exists || (stat(file->path, &status) == 0 && status.st_ino == wanted.st_ino &&
                        status.st_dev == wanted.st_dev))
            return file;
    }
    return NULL;
}

uint64_t input_file_line(const struct input_file *file, uint64_t line) {
    if (file->copy >= 0) return line;
    struct source source = {.descriptor = open(file->path, O_RDONLY | O_CLOEXEC), .length = UNKNOWN_LENGTH};
    line = piece_true_line(source, line);
    if (source.descriptor >= 0) close(source.descriptor);
    return line;
}

void inputs_close(const struct inputs *inputs) {
    for (size_t i = 0; i < inputs->file_count; i++)
        if (inputs->files[i].copy >= 0) close(inputs->files[i].copy);
}
