#include "runner/housekeeping/clean.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/host/store_size.h"
#include "runner/housekeeping/needs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { AGAIN = 1, HOST_SAYS_CHANGED = 3, HOST_SAYS_SHELL = 4, MOST_TRIES = 5 };
/* What is still being written has no plan that speaks for it, so only its age tells. */
enum { ABANDONED_S = 24 * 3600 };

enum kind { KIND_BUILD, KIND_PREPARED, KIND_SNAPSHOT, KIND_FAILED, KIND_LEFTOVER, KIND_COUNT };
static const struct {
    const char *one, *many;
} kind_names[KIND_COUNT] = {
    [KIND_BUILD] = {"build", "builds"},
    [KIND_PREPARED] = {"prepared folder", "prepared folders"},
    [KIND_SNAPSHOT] = {"copy of the sources", "copies of the sources"},
    [KIND_FAILED] = {"submission's failed points", "submissions' failed points"},
    [KIND_LEFTOVER] = {"leftover", "leftovers"},
};

struct item {
    const char *name; /* inside the store */
    const char *unit; /* the items of one build share it */
    enum kind kind;
    enum need need;
    uint64_t bytes;
};

struct cleaning {
    struct arena *arena;
    const struct clean_request *request;
    const struct view *view;
    struct needs needs;
    struct item *items; /* those to free, by name */
    size_t count;
    bool keeps[NEED_LIVE + 1]; /* something stays for this need */
};

static struct item judge(const struct cleaning *cleaning, const char *name, bool is_abandoned) {
    struct item item = {.name = name, .unit = name, .kind = KIND_LEFTOVER};
    struct text rest = text_of(name), folder = text_cut(&rest, '/');
    const char *last = path_name(name);
    uint64_t plan;
    if (text_to_count(folder, &plan)) {
        item.need = need_of_plan(&cleaning->needs, plan);
        if (same(last, "failed")) item.kind = KIND_FAILED;
        if (item.kind == KIND_LEFTOVER && item.need != NEED_LIVE) item.need = NEED_NONE;
    } else if (last[0] == '.') {
        bool may_be_in_use = strncmp(last, ".staged-", strlen(".staged-")) == 0 && !is_abandoned;
        item.need = may_be_in_use ? NEED_LIVE : NEED_NONE;
    } else {
        const char *key = text_string(cleaning->arena, text_cut(&rest, '.'));
        item.kind = text_is(folder, "src")     ? KIND_SNAPSHOT
                    : text_is(folder, "build") ? KIND_BUILD
                                               : KIND_PREPARED;
        item.unit = arena_printf(cleaning->arena, "%.*s/%s", TEXT_ARGS(folder), key);
        item.need = need_of_key(&cleaning->needs, key);
    }
    if (item.need == NEED_SHOWN && item.kind != KIND_SNAPSHOT) item.need = NEED_NONE;
    return item;
}

/* Only names that qsweep gives are freed, and never a file that a user has put there. */
static bool is_ours(const char *name) {
    enum { KEY_LENGTH = 12 };
    const char *last = path_name(name);
    if (name[0] == '/' || strstr(name, "../") || strstr(last, ".writes-")) return false;
    if (last[0] == '.') return strstr(last, ".staged-") || strncmp(name, ".shell-", strlen(".shell-")) == 0;
    if (name[0] >= '0' && name[0] <= '9') return same(last, "failed") || same(path_ending(last), ".tmp");
    size_t digits = strspn(last, "0123456789abcdef");
    return digits == KEY_LENGTH && (!last[digits] || last[digits] == '.');
}

static bool may_free(const struct clean_request *request, const struct item *item) {
    if (item->need == NEED_SHOWN) return request->sources_too;
    if (item->need == NEED_LATEST) return request->latest_too && item->kind != KIND_SNAPSHOT;
    return item->need == NEED_NONE;
}

static int compare_items(const void *a, const void *b) {
    return strcmp(((const struct item *)a)->name, ((const struct item *)b)->name);
}

static int choose_items(struct cleaning *cleaning, struct error *err) {
    const struct store_place *place = &cleaning->view->place;
    struct answer answer;
    if (host_run(cleaning->arena, place->host, "list_disposable", STRINGS(place->home_path), &answer, err) <
        0)
        return -1;
    if (answer.status == HOST_SAYS_SHELL)
        return error_set(err, "a qsweep shell is open in this store; end it, and clean again");
    if (answer.status != 0) return host_failure(place->host, answer.output, err);
    uint64_t now_s = 0, changed_s = 0;
    text_cut_count(&answer.output, '\0', &now_s);
    while (answer.output.length) {
        struct text line = text_cut(&answer.output, '\0');
        if (!text_cut_count(&line, ' ', &changed_s) || !line.length) continue;
        line.length -= line.data[line.length - 1] == '/';
        const char *name = text_string(cleaning->arena, line);
        if (!is_ours(name)) continue;
        struct item item = judge(cleaning, name, changed_s + ABANDONED_S < now_s);
        if (may_free(cleaning->request, &item))
            *ARENA_PUSH(cleaning->arena, cleaning->items, cleaning->count) = item;
        else if (item.need != NEED_LATEST || item.kind != KIND_SNAPSHOT)
            cleaning->keeps[item.need] = true;
    }
    if (cleaning->count) qsort(cleaning->items, cleaning->count, sizeof *cleaning->items, compare_items);
    return 0;
}

static struct strings item_names(const struct cleaning *cleaning) {
    struct strings names = {0};
    for (size_t i = 0; i < cleaning->count; i++)
        strings_add(cleaning->arena, &names, cleaning->items[i].name);
    return names;
}

static int measure_items(struct cleaning *cleaning, struct error *err) {
    struct arena *arena = cleaning->arena;
    const struct store_place *place = &cleaning->view->place;
    const char *command =
        arena_printf(arena, "in_folder %s measure_all 0", shell_word(arena, place->home_path));
    struct text lines;
    if (host_do(arena, place->host, command, item_names(cleaning), &lines, err) < 0) return -1;
    while (lines.length) {
        struct text line = text_cut(&lines, '\0');
        uint64_t kib;
        if (!text_cut_count(&line, '\t', &kib)) continue;
        const struct item key = {.name = line.data};
        struct item *item = bsearch(&key, cleaning->items, cleaning->count, sizeof key, compare_items);
        if (item) item->bytes = kib * 1024;
    }
    return 0;
}

/* Returns AGAIN if a new plan may need some of them. */
static int dispose(const struct cleaning *cleaning, struct error *err) {
    struct arena *arena = cleaning->arena;
    const struct store_place *place = &cleaning->view->place;
    const char *command = arena_printf(arena, "dispose %s %" PRIu64, shell_word(arena, place->home_path),
                                       cleaning->view->store.last_number + 1);
    struct answer answer;
    if (host_run(arena, place->host, command, item_names(cleaning), &answer, err) < 0) return -1;
    if (answer.status == HOST_SAYS_CHANGED) return AGAIN;
    if (answer.status != 0) return host_failure(place->host, text_cut(&answer.output, '\n'), err);
    for (const struct item *item = cleaning->items; item < cleaning->items + cleaning->count; item++)
        if (item->kind == KIND_FAILED && host_is_remote(place->host))
            folder_remove(path_join(arena, place->path, item->name));
    return 0;
}

static void list_unit(const struct cleaning *cleaning, const char *unit, uint64_t bytes) {
    const struct store_place *place = &cleaning->view->place;
    struct arena *arena = cleaning->arena;
    const char *store = host_is_remote(place->host)
                            ? arena_printf(arena, "%s:%s", place->host->ssh_host, place->home_path)
                            : place->path;
    printf("%9s  %s\n", size_in_words(arena, bytes), path_join(arena, store, unit));
}

static void report_freed(const struct cleaning *cleaning) {
    struct arena *arena = cleaning->arena;
    size_t counts[KIND_COUNT] = {0};
    uint64_t bytes[KIND_COUNT] = {0}, total = 0, of_unit = 0;
    const struct item *end = cleaning->items + cleaning->count;
    for (const struct item *item = cleaning->items; item < end; item++) {
        of_unit += item->bytes;
        if (item + 1 < end && same(item[1].unit, item->unit)) continue;
        if (cleaning->request->dry_run) list_unit(cleaning, item->unit, of_unit);
        counts[item->kind]++;
        bytes[item->kind] += of_unit;
        total += of_unit;
        of_unit = 0;
    }
    struct strings parts = {0};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (counts[kind])
            strings_add(arena, &parts,
                        arena_printf(arena, "%zu %s (%s)", counts[kind],
                                     counts[kind] == 1 ? kind_names[kind].one : kind_names[kind].many,
                                     size_in_words(arena, bytes[kind])));
    fflush(stdout);
    note("%s: %s %s: %s", cleaning->view->name, cleaning->request->dry_run ? "would free" : "freed",
         size_in_words(arena, total), strings_join(arena, parts, ", "));
}

static void report_kept(const struct cleaning *cleaning) {
    const char *name = cleaning->view->name;
    if (cleaning->keeps[NEED_LIVE] && cleaning->needs.silence)
        note("%s: kept the files of jobs that may be live: %s", name, cleaning->needs.silence);
    else if (cleaning->keeps[NEED_LIVE])
        note("%s: kept the files of live jobs, and of scripts that may still be submitted", name);
    if (cleaning->keeps[NEED_LATEST]) note("%s: kept the folders of the latest run; --all frees them", name);
    if (cleaning->keeps[NEED_SHOWN])
        note("%s: kept the sources of older labels for export; --sources frees them", name);
}

static int try_cleaning(struct arena *arena, struct views *views, struct view *view,
                        const struct clean_request *request, struct error *err) {
    struct cleaning cleaning = {.arena = arena, .request = request, .view = view};
    if (view->absence) return error_set(err, "%s", view->absence);
    if (needs_find(arena, views, view, &cleaning.needs, err) < 0 || choose_items(&cleaning, err) < 0)
        return -1;
    if (cleaning.count) {
        if (measure_items(&cleaning, err) < 0) return -1;
        int rc = request->dry_run ? 0 : dispose(&cleaning, err);
        if (rc != 0) return rc;
        report_freed(&cleaning);
    } else {
        note("%s: nothing to free", view->name);
    }
    report_kept(&cleaning);
    return 0;
}

static int try_afresh(struct arena *arena, const char *path, const struct clean_request *request,
                      struct error *err) {
    struct views views;
    int rc = views_open(arena, STRINGS(path), false, &views, err);
    if (rc == 0) rc = views.count ? try_cleaning(arena, &views, views.items, request, err) : AGAIN;
    views_close(&views);
    return rc;
}

void clean_stores(struct arena *arena, struct views *views, const struct clean_request *request) {
    for (struct view *view = views->items; view < views->items + views->count; view++) {
        struct error err = {0};
        int rc = try_cleaning(arena, views, view, request, &err);
        for (size_t try = 1; try < MOST_TRIES && rc == AGAIN; try++)
            rc = try_afresh(arena, view->place.path, request, &err);
        if (rc == AGAIN) error_set(&err, "jobs keep being submitted to it; try again later");
        if (rc != 0) note("%s: cannot clean: %s", view->name, err.message);
        views->had_trouble |= rc != 0;
        error_clear(&err);
    }
}
