#include "runner/host/listing.h"

#include "common/base/files.h"
#include "common/store/record.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { FRESH_S = 2 }; /* some file systems keep whole seconds */

static bool stays_inside(struct text name) {
    do {
        struct text part = text_cut(&name, '/');
        if (!part.length || text_is(part, ".") || text_is(part, "..")) return false;
    } while (name.length);
    return true;
}

static enum file_role role_in_plan(const char *name) {
    struct text script;
    uint64_t task;
    if (same(name, "plan")) return ROLE_PLAN;
    if (same(path_ending(name), ".sh") || same(path_ending(name), ".lua")) return ROLE_FIXED;
    return attempt_parse_name(name, &script, &task, &(struct attempt){0}) ? ROLE_RECORD : ROLE_LOG;
}

/* False for a file that has no place in a copy. The other machine chooses the names. */
static bool find_role(struct listed_file *file) {
    struct text rest = text_of(file->name);
    if (!stays_inside(rest)) return false;
    struct text first = text_cut(&rest, '/');
    bool is_deep = memchr(rest.data, '/', rest.length) != NULL;
    uint64_t number;
    if (text_is(first, "points")) {
        file->role = ROLE_POINT_LIST;
        return rest.length && !is_deep && S_ISREG(file->mode);
    }
    if (!text_to_count(first, &number)) return false;
    file->role = is_deep || S_ISDIR(file->mode) ? ROLE_SAVED : role_in_plan(path_name(file->name));
    return S_ISDIR(file->mode) || (rest.length && S_ISREG(file->mode)) || (is_deep && S_ISLNK(file->mode));
}

/* "81a4 120 2026-01-02 14:37:22.123456789 +0000 NAME" */
static bool parse_line(const char *line, struct listed_file *file) {
    char *end;
    struct tm parts = {0};
    file->mode = (mode_t)strtoul(line, &end, 16);
    file->size = strtoull(end, &end, 10);
    const char *fraction = strptime(end, " %Y-%m-%d %H:%M:%S.", &parts);
    if (!fraction) return false;
    file->modified = (struct timespec){.tv_sec = timegm(&parts), .tv_nsec = strtol(fraction, &end, 10)};
    struct text name = text_of(end);
    if (!text_skip(&name, " +0000 ")) return false;
    file->name = name.data;
    return true;
}

static int compare_files(const void *a, const void *b) {
    const struct listed_file *left = a, *right = b;
    return left->role != right->role ? (int)left->role - (int)right->role : strcmp(left->name, right->name);
}

static int take(struct arena *arena, const struct store_place *place, const char *command,
                struct strings words, bool (*is_wanted)(struct listed_file *file),
                struct store_listing *listing, struct error *err) {
    *listing = (struct store_listing){.identity_mode = 0644};
    struct text lines;
    if (host_do(arena, place->host, command, words, &lines, err) < 0) return -1;
    uint64_t now_s = 0;
    text_cut_count(&lines, '\0', &now_s);
    while (lines.length) {
        struct text line = text_cut(&lines, '\0');
        struct listed_file file = {0};
        if (text_skip(&line, "store ")) {
            listing->identity = line;
        } else if (text_skip(&line, "closed ")) {
            strings_add(arena, &listing->closed, line.data);
        } else if (parse_line(line.data, &file)) {
            file.is_fresh = file.modified.tv_sec + FRESH_S > (time_t)now_s;
            if (same(file.name, "store")) listing->identity_mode = file.mode;
            if (is_wanted(&file)) *ARENA_PUSH(arena, listing->files, listing->count) = file;
        }
    }
    if (listing->count) qsort(listing->files, listing->count, sizeof *listing->files, compare_files);
    for (size_t i = 1; i < listing->count; i++)
        if (same(listing->files[i - 1].name, listing->files[i].name))
            return error_set(err, "%s lists %s twice", place->host->ssh_host, listing->files[i].name);
    return 0;
}

int store_listing_take(struct arena *arena, const struct store_place *place, enum listing_scope scope,
                       struct store_listing *listing, struct error *err) {
    const char *depth = scope == LIST_DEEP ? "deep" : "top",
               *copy = scope == LIST_UNSETTLED ? place->path : "";
    return take(arena, place, "list_store", STRINGS(place->home_path, depth, copy), find_role, listing, err);
}

static bool is_regular_file(struct listed_file *file) {
    file->role = ROLE_SAVED;
    return S_ISREG(file->mode) && stays_inside(text_of(file->name));
}

int folder_listing_take(struct arena *arena, const struct store_place *place, struct store_listing *listing,
                        struct error *err) {
    return take(arena, place, "list_folder", STRINGS(place->home_path), is_regular_file, listing, err);
}

const struct listed_file *store_listing_find(const struct store_listing *listing, enum file_role role,
                                             const char *name) {
    const struct listed_file key = {.name = name, .role = role};
    return listing->count ? bsearch(&key, listing->files, listing->count, sizeof key, compare_files) : NULL;
}

int store_listing_settle(struct arena *arena, const struct store_place *place, struct strings names,
                         struct error *err) {
    struct strings paths = {0};
    for (size_t i = 0; i < names.count; i++)
        strings_add(arena, &paths, path_join(arena, place->path, names.items[i]));
    return paths.count ? host_request(arena, place->host, "settle", paths, err) : 0;
}
