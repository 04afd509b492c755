#include "runner/submit/provenance.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/shell.h"
#include "runner/builtin/template.h"
#include "runner/builtin/tree.h"

static bool is_built_in(const char *path) {
    struct text rest = text_of(path);
    return text_skip(&rest, BUILT_IN);
}

/* `text` is NULL if it has not been read. A file that cannot be read again, such as a pipe, is saved empty.
 */
static void add_file(struct arena *arena, struct saved_files *files, const char *name, const char *path,
                     const char *text) {
    struct error err = {0};
    struct tree_entry entry;
    struct text content = text_of(text ? text : "");
    if (tree_inspect(path, &entry, &err) == 0 && entry.kind == TREE_FILE && !text)
        tree_read(arena, path, &content, &err);
    error_clear(&err);
    *ARENA_PUSH(arena, files->items, files->count) =
        (struct parcel_file){.name = name, .content = content, .withheld = entry.withheld};
    files->withheld |= entry.withheld;
}

struct saved_files saved_files_of(struct arena *arena, const struct campaign *campaign) {
    struct saved_files files = {0};
    add_file(arena, &files, "sweep.lua", campaign->sweep->path, campaign->sweep->text);
    for (size_t i = 0; i < campaign->site->files.count; i++)
        add_file(arena, &files, arena_printf(arena, "site-%zu.lua", i + 1), campaign->site->files.items[i],
                 NULL);
    struct hash hash = hash_start();
    for (size_t i = 0; i < files.count; i++)
        hash_bytes(&hash, files.items[i].content.data, files.items[i].content.length);
    files.hash = hash_short(arena, hash);
    return files;
}

const char *project_of(struct arena *arena, const struct campaign *campaign) {
    const char *path = campaign->sweep->path;
    const char *folder = path_resolve(arena, is_built_in(path) ? "." : path_folder(arena, path));
    return arena_printf(arena, "%s:%s", this_host_name(arena), folder ? folder : "");
}

/* The top of the work tree that holds the path, or NULL. Looking costs less than starting git. */
static const char *work_tree_of(struct arena *arena, const char *path) {
    for (const char *folder = path; folder && !same(folder, "/"); folder = path_folder(arena, folder))
        if (file_exists(path_join(arena, folder, ".git"))) return folder;
    return NULL;
}

const char *commit_of(struct arena *arena, const struct campaign *campaign) {
    const struct sweep *sweep = campaign->sweep;
    if (is_built_in(sweep->path)) return "";
    struct strings listed = {0};
    for (size_t i = 0; i < sweep->sources.count; i++) {
        const char *item = sweep->sources.items[i];
        strings_add(arena, &listed,
                    item[0] == '/' ? item : path_join(arena, path_folder(arena, sweep->path), item));
    }
    strings_add(arena, &listed, sweep->path);
    const char *top = NULL;
    struct buffer script = {.arena = arena};
    for (size_t i = 0; i < listed.count; i++) {
        const char *path = path_resolve(arena, listed.items[i]);
        if (!top && (top = work_tree_of(arena, path))) {
            template_fill(&script, "probes/commit.sh", NULL);
            buffer_printf(&script, "describe_commit %s", shell_word(arena, top));
        }
        if (top && path && path_lies_in(path, top)) shell_quote_all(&script, STRINGS(path));
    }
    struct host here = {0};
    struct error err = {0};
    struct text commit;
    bool is_told = top && host_do(arena, &here, "eval", STRINGS(script.data), &commit, &err) == 0;
    error_clear(&err); /* as without git, or before the first commit */
    host_close(&here);
    return is_told ? commit.data : "";
}
