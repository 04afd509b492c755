#include "runner/points/sources.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/store/store.h"
#include "runner/builtin/tree.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MOST_FILES = 100000, DEEPEST = 32 };
static const uint64_t most_bytes = UINT64_C(2) << 30;

/* What changes under a user who has changed no code: version control, job turns, caches and editors' files.
 */
static const char *const passed_over[] = {".git", ".queue", ".staged-*", ".qsweep-*", "__pycache__",
                                          "*~",   ".*.sw?", ".#*",       "#*#"};

struct walk {
    struct arena *arena;
    const char *sweep_file;
    struct sources *sources;
    uint64_t bytes;
    size_t entries;
};

static bool is_passed_over(const struct walk *walk, const char *path) {
    for (size_t i = 0; i < COUNT_OF(passed_over); i++)
        if (fnmatch(passed_over[i], path_name(path), 0) == 0) return true;
    return same_file(walk->arena, path, walk->sweep_file);
}

static int add_path(struct walk *walk, const char *path, const char *name, int depth, unsigned withheld,
                    struct error *err) {
    struct tree_entry entry;
    if (tree_inspect(path, &entry, err) < 0) return -1;
    withheld |= entry.withheld;
    if (++walk->entries > MOST_FILES || (walk->bytes += entry.size) > most_bytes)
        return error_set(err,
                         "more than the limit of %d files or 2 GiB, at %s; name large inputs in external",
                         MOST_FILES, path);
    if (entry.kind == TREE_FILE) {
        *ARENA_PUSH(walk->arena, walk->sources->files, walk->sources->count) =
            (struct source_file){.name = name,
                                 .path = path,
                                 .executable = entry.executable,
                                 .withheld = withheld,
                                 .modified_ns = entry.modified_ns};
        return 0;
    }
    if (entry.kind != TREE_FOLDER) return error_set(err, "%s is neither a file nor a folder", path);
    if (depth > DEEPEST) return error_set(err, "%s lies too deep; is there a loop of links?", path);
    if (store_at(walk->arena, path)) return 0;
    struct strings names;
    if (tree_list(walk->arena, path, &names, err) < 0) return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *child = path_join(walk->arena, path, names.items[i]);
        if (!is_passed_over(walk, child) &&
            add_path(walk, child, path_join(walk->arena, name, names.items[i]), depth + 1, withheld, err) < 0)
            return -1;
    }
    return 0;
}

/* "src/a.c" keeps its name, "../common" becomes "common", and an absolute path keeps its last part. */
static const char *name_in_snapshot(struct arena *arena, const char *listed) {
    struct strings parts = strings_split(arena, listed, '/'), kept = {parts.items, 0};
    for (size_t i = 0; i < parts.count; i++) {
        if (same(parts.items[i], ".."))
            kept.count -= kept.count > 0;
        else if (*parts.items[i] && !same(parts.items[i], "."))
            kept.items[kept.count++] = parts.items[i];
    }
    return listed[0] == '/' && kept.count ? kept.items[kept.count - 1] : strings_join(arena, kept, "/");
}

static int compare_sources(const void *a, const void *b) {
    return strcmp(((const struct source_file *)a)->name, ((const struct source_file *)b)->name);
}

static uint64_t hash_content(struct text content) {
    struct hash hash = hash_start();
    hash_bytes(&hash, content.data, content.length);
    return hash_end(hash);
}

static bool is_compiled(const char *name, struct text content) {
    return text_skip(&content, "\177ELF") || text_skip(&content, "!<arch>\n") ||
           fnmatch("*.o", name, 0) == 0 || fnmatch("*.mod", name, 0) == 0;
}

static int compare_newest_first(const void *a, const void *b) {
    int64_t left = ((const struct source_file *)a)->modified_ns,
            right = ((const struct source_file *)b)->modified_ns;
    return (left < right) - (left > right);
}

static void give_ages(struct sources *sources) {
    enum { YOUNGEST_S = 2 }; /* so that any edit is newer, even in whole seconds */
    struct source_file *files = sources->files;
    if (!sources->count) return;
    qsort(files, sources->count, sizeof *files, compare_newest_first);
    for (size_t i = 0; i < sources->count; i++)
        files[i].age_s =
            i == 0 ? YOUNGEST_S : files[i - 1].age_s + (files[i].modified_ns != files[i - 1].modified_ns);
    qsort(files, sources->count, sizeof *files, compare_sources);
}

static int hash_files(struct sources *sources, struct error *err) {
    size_t kept = 0;
    if (sources->count) qsort(sources->files, sources->count, sizeof *sources->files, compare_sources);
    for (size_t i = 0; i < sources->count; i++) {
        struct source_file file = sources->files[i];
        struct arena scratch = {0};
        struct text content = {0};
        int rc = tree_read(&scratch, file.path, &content, err);
        file.content_hash = hash_content(content);
        if (is_compiled(file.name, content)) file.modified_ns = INT64_MIN;
        arena_free(&scratch);
        if (rc < 0) return -1;
        const struct source_file *twin =
            kept && same(sources->files[kept - 1].name, file.name) ? &sources->files[kept - 1] : NULL;
        if (twin && twin->content_hash != file.content_hash)
            return error_set(err, "%s and %s would both be $SRC/%s", twin->path, file.path, file.name);
        if (!twin) sources->files[kept++] = file;
    }
    sources->count = kept;
    give_ages(sources);
    return 0;
}

int sources_collect(struct arena *arena, const char *sweep_file, struct strings listed,
                    struct sources *sources, struct error *err) {
    *sources = (struct sources){0};
    struct walk walk = {.arena = arena, .sweep_file = sweep_file, .sources = sources};
    struct buffer problems = {.arena = arena};
    const char *folder = path_folder(arena, sweep_file);
    for (size_t i = 0; i < listed.count; i++) {
        const char *item = listed.items[i],
                   *path = item[0] == '/' || same(folder, ".") ? item : path_join(arena, folder, item);
        if (add_path(&walk, same(item, ".") ? folder : path, name_in_snapshot(arena, item), 0, 0, err) < 0)
            buffer_printf(&problems, "%s: sources[%zu]: %s\n", sweep_file, i + 1, err->message);
    }
    if (!problems.length && hash_files(sources, err) < 0)
        buffer_printf(&problems, "%s: sources: %s", sweep_file, err->message);
    return problems.length ? error_mistake(err, "%s", problems.data) : 0;
}

int source_load(struct arena *arena, const void *source, struct text *content, struct error *err) {
    const struct source_file *file = source;
    if (tree_read(arena, file->path, content, err) < 0) return -1;
    if (hash_content(*content) == file->content_hash) return 0;
    return error_set(err, "%s changed while it was being copied; run the command again", file->path);
}
