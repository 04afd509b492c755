#include "runner/host/mirror.h"

#include "common/base/files.h"
#include "common/store/fields.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_PART = 8 << 20, PARTS_PER_REQUEST = 200 };

/* In the order of fetching, so that the copy can be read wherever the connection drops. */
enum file_kind { STORE_FILE, POINT_LIST, PLAN_FILE, GROWING_FILE };

struct part {
    const char *name;
    enum file_kind kind;
    uint64_t offset, length, file_size;
};

struct update {
    struct arena arena;
    const struct store_place *place;
    struct part *parts;
    size_t part_count;
    const char *staged; /* holds a file that must not be seen half written */
    struct mirror_tally tally;
};

int mirror_origin(struct arena *arena, const char *path, struct mirror_origin *origin, struct error *err) {
    const char *file = path_join(arena, path, "remote");
    struct text lines;
    if (!file_exists(file)) return 0;
    if (file_read(arena, file, &lines, err) < 0) return -1;
    *origin = (struct mirror_origin){field_lookup(arena, lines, "host"), field_lookup(arena, lines, "jump"),
                                     field_lookup(arena, lines, "path"),
                                     same(field_lookup(arena, lines, "copy_inode"), path_inode(arena, path))};
    if (*origin->ssh_host && origin->ssh_host[0] != '-' && origin->ssh_jump[0] != '-' &&
        origin->path[0] == '/')
        return 1;
    return error_set(err, "%s: the file is damaged", file);
}

static int write_origin(struct update *update, struct error *err) {
    const struct store_place *place = update->place;
    struct buffer lines = {.arena = &update->arena};
    field_line(&lines, "host", place->host->ssh_host);
    field_line(&lines, "jump", place->host->ssh_jump ? place->host->ssh_jump : "");
    field_line(&lines, "path", place->home_path);
    field_line(&lines, "copy_inode", path_inode(&update->arena, place->path));
    const char *file = path_join(&update->arena, place->path, "remote");
    if (file_write(update->staged, buffer_text(&lines), O_TRUNC, 0666, err) < 0) return -1;
    return rename(update->staged, file) == 0 ? 0 : error_system(err, "write", file);
}

/* The other machine chooses the names, so none may lead out of the store. */
static bool classify(struct text name, enum file_kind *kind) {
    if (!name.length || memmem(name.data, name.length, "/.", 2)) return false;
    uint64_t number;
    struct text first = text_cut(&name, '/');
    if (!name.length) return *kind = STORE_FILE, text_is(first, "store");
    if (text_is(first, "points")) return *kind = POINT_LIST, !memchr(name.data, '/', name.length);
    *kind = text_is(name, "plan") ? PLAN_FILE : GROWING_FILE;
    return text_to_count(first, &number);
}

static void want_file(struct update *update, const char *name, enum file_kind kind, uint64_t size) {
    struct stat status;
    bool known = lstat(path_join(&update->arena, update->place->path, name), &status) == 0;
    uint64_t offset = known && kind == GROWING_FILE ? (uint64_t)status.st_size : 0;
    if (known && kind != STORE_FILE && (kind != GROWING_FILE || offset >= size)) return;
    update->tally.files += !known || kind != STORE_FILE;
    update->tally.bytes += known && kind == STORE_FILE ? 0 : size - offset;
    do {
        uint64_t length = size - offset < LARGEST_PART ? size - offset : LARGEST_PART;
        *ARENA_PUSH(&update->arena, update->parts, update->part_count) =
            (struct part){name, kind, offset, length, size};
        offset += length;
    } while (offset < size);
}

static int list_parts(struct update *update, bool with_kept, struct error *err) {
    struct text listing;
    if (host_do(&update->arena, update->place->host, "list_store",
                STRINGS(update->place->home_path, with_kept ? "kept" : ""), &listing, err) < 0)
        return -1;
    for (enum file_kind wanted = STORE_FILE; wanted <= GROWING_FILE; wanted++) {
        for (struct text rest = listing; rest.length;) {
            struct text name = text_cut(&rest, '\0');
            uint64_t size;
            enum file_kind kind;
            if (text_to_count(text_cut(&name, ' '), &size) && classify(name, &kind) && kind == wanted)
                want_file(update, name.data, kind, size);
        }
    }
    return 0;
}

static int refuse_other_store(const struct store_place *place, struct error *err) {
    return error_set(err,
                     "%s is not a copy of %s:%s, which is another store or has been removed; keep it under "
                     "another name, or choose another --dir",
                     place->path, place->host->ssh_host, place->home_path);
}

/* Writing at an offset, and not at the end, lets two commands fetch at once. */
static int write_at(const char *path, uint64_t offset, struct text content, struct error *err) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) return error_system(err, "write", path);
    bool written = lseek(descriptor, (off_t)offset, SEEK_SET) >= 0 && write_all(descriptor, content) == 0;
    return close(descriptor) == 0 && written ? 0 : error_system(err, "write", path);
}

static int store_part(struct arena *arena, struct update *update, const struct part *part,
                      struct text content, struct error *err) {
    const char *path = path_join(arena, update->place->path, part->name), *staged = update->staged;
    if (part->kind == STORE_FILE && file_exists(path)) {
        struct text ours;
        if (file_read(arena, path, &ours, err) < 0) return -1;
        return text_equal(ours, content) ? write_origin(update, err) : refuse_other_store(update->place, err);
    }
    const char *file = part->kind == GROWING_FILE ? path
                       : part->kind == PLAN_FILE  ? path_join(arena, staged, "plan")
                                                  : staged;
    if (folder_make(path_folder(arena, file), err) < 0 || write_at(file, part->offset, content, err) < 0)
        return -1;
    if (part->kind == GROWING_FILE || part->offset + part->length < part->file_size) return 0;
    const char *target = part->kind == PLAN_FILE ? path_folder(arena, path) : path;
    if (folder_make(path_folder(arena, target), err) < 0) return -1;
    if (rename(staged, target) != 0 && !file_exists(path)) return error_system(err, "write", path);
    folder_remove(staged);
    return part->kind == STORE_FILE ? write_origin(update, err) : 0;
}

static int fetch_parts(struct update *update, const struct part *parts, size_t count, struct error *err) {
    struct host *host = update->place->host;
    struct strings words = {0};
    strings_add(&update->arena, &words, update->place->home_path);
    for (size_t i = 0; i < count; i++) {
        strings_add(&update->arena, &words, parts[i].name);
        strings_add(&update->arena, &words, arena_printf(&update->arena, "%" PRIu64, parts[i].offset));
        strings_add(&update->arena, &words, arena_printf(&update->arena, "%" PRIu64, parts[i].length));
    }
    int rc = host_send(host, host_request(&update->arena, "send_parts", words), err);
    for (size_t i = 0; i < count && rc == 0; i++) {
        struct arena scratch = {0};
        struct answer answer = {0};
        rc = host_receive(&scratch, host, &answer, err);
        if (rc == 0 && (answer.status != 0 || answer.output.length != parts[i].length))
            rc = error_set(err, "cannot read %s:%s/%s", host->ssh_host, words.items[0], parts[i].name);
        if (rc == 0) rc = store_part(&scratch, update, &parts[i], answer.output, err);
        arena_free(&scratch);
    }
    if (rc < 0) host_close(host); /* the answers still on their way belong to no request */
    return rc;
}

/* One cat for many whole files, where a process for each would take a millisecond. Files only grow, so the
 * right total shows that each still has its listed size. Returns 1 if they must be fetched one by one. */
static int fetch_whole_files(struct update *update, const struct part *parts, size_t count,
                             struct error *err) {
    struct arena scratch = {0};
    struct strings words = {0};
    uint64_t total = 0;
    for (const struct part *part = parts; part < parts + count; part++) {
        strings_add(&scratch, &words, path_join(&scratch, update->place->home_path, part->name));
        total += part->length == part->file_size ? part->length : LARGEST_PART + 1;
    }
    struct answer answer = {0};
    int rc =
        total > LARGEST_PART ? 1 : host_run(&scratch, update->place->host, "cat --", words, &answer, err);
    if (rc == 0 && (answer.status != 0 || answer.output.length != total)) rc = 1;
    for (size_t i = 0, offset = 0; i < count && rc == 0; offset += parts[i++].length)
        rc = store_part(&scratch, update, &parts[i],
                        (struct text){answer.output.data + offset, parts[i].length}, err);
    arena_free(&scratch);
    return rc;
}

int mirror_update(const struct store_place *place, struct mirror_tally *tally, struct error *err) {
    if (!host_is_remote(place->host)) return 0;
    struct update update = {.place = place};
    update.staged = arena_printf(&update.arena, "%s/.staged-%s", place->path, random_name(&update.arena));
    int rc = list_parts(&update, tally != NULL, err);
    bool has_store = update.part_count && update.parts[0].kind == STORE_FILE;
    if (rc == 0 && !has_store && file_exists(path_join(&update.arena, place->path, "store")))
        rc = refuse_other_store(place, err);
    for (size_t first = 0; has_store && first < update.part_count && rc == 0; first += PARTS_PER_REQUEST) {
        size_t left = update.part_count - first;
        size_t count = left < PARTS_PER_REQUEST ? left : PARTS_PER_REQUEST;
        rc = fetch_whole_files(&update, update.parts + first, count, err);
        if (rc > 0) rc = fetch_parts(&update, update.parts + first, count, err);
    }
    if (tally) *tally = update.tally;
    folder_remove(update.staged);
    arena_free(&update.arena);
    return rc;
}
