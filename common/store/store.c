#include "common/store/store.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/store/fields.h"
#include "common/store/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MAGIC "qsweep_store"

bool store_at(struct arena *arena, const char *path) {
    const char *file = path_join(arena, path, "store");
    struct stat status;
    if (stat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > 65536) return false;
    struct error err = {0};
    struct text content;
    /* One that cannot be read counts, so that opening it reports the cause. */
    bool found = file_read(arena, file, &content, &err) < 0 || text_skip(&content, MAGIC "\t");
    error_clear(&err);
    return found;
}

const char *store_around(struct arena *arena, const char *path) {
    if (store_at(arena, path)) return path;
    const char *folder = path_resolve(arena, path);
    while (folder && !same(folder, "/"))
        if (store_at(arena, folder = path_folder(arena, folder))) return folder;
    return NULL;
}

bool store_owns(struct arena *arena, const char *path) {
    const char *file = path_resolve(arena, path),
               *store = file ? store_around(arena, path_folder(arena, file)) : NULL;
    return store && (!same(store, path_folder(arena, file)) || same(path_name(file), "store") ||
                     same(path_name(file), "remote"));
}

static int find_below(struct arena *arena, const char *path, int depth, struct strings *paths,
                      struct error *err) {
    struct strings names;
    if (folder_list(arena, path, &names, err) < 0) return -1;
    for (size_t i = 0; i < names.count; i++) {
        const char *child = path_join(arena, path, names.items[i]);
        if (names.items[i][0] == '.') continue;
        if (store_at(arena, child))
            strings_add(arena, paths, child);
        else if (depth > 1 && is_folder(child) && find_below(arena, child, depth - 1, paths, err) < 0)
            return -1;
    }
    return 0;
}

int store_find(struct arena *arena, const char *path, struct strings *paths, struct error *err) {
    enum { DEEPEST = 6 }; /* also ends a loop of links */
    const char *store = store_around(arena, path);
    if (!store) return find_below(arena, path, DEEPEST, paths, err);
    strings_add(arena, paths, store);
    return 0;
}

struct text store_format(struct arena *arena, const struct store *store) {
    struct buffer lines = {.arena = arena};
    field_line(&lines, MAGIC, STORE_FORMAT);
    field_line(&lines, "id", store->id);
    field_line(&lines, "sweep", store->sweep);
    field_line(&lines, "site", store->site);
    return buffer_text(&lines);
}

static int read_identity(struct arena *arena, struct store *store, struct error *err) {
    const char *file = path_join(arena, store->path, "store");
    struct text lines;
    if (file_read(arena, file, &lines, err) < 0) return -1;
    const char *format = store->format = field_lookup(arena, lines, MAGIC);
    if (*format && !same(format, "1") && !same(format, STORE_FORMAT))
        return error_set(err,
                         "%s: the store has format %s and this qsweep reads formats up to " STORE_FORMAT
                         "; use a newer qsweep",
                         file, format);
    store->id = field_lookup(arena, lines, "id");
    store->sweep = field_lookup(arena, lines, "sweep");
    store->site = field_lookup(arena, lines, "site");
    if (*format && *store->id && *store->sweep && *store->site) return 0;
    return error_set(err, "%s: the file is damaged, or is not a qsweep store's", file);
}

static int compare_plans(const void *a, const void *b) {
    uint64_t left = ((const struct plan *)a)->number, right = ((const struct plan *)b)->number;
    return (left > right) - (left < right);
}

static uint64_t number_id(uint64_t number) {
    return number * UINT64_C(0x9e3779b97f4a7c15) >> 16;
}

static struct plan *find_known(const struct known_plans *known, uint64_t number) {
    uint32_t position = known ? id_map_find(&known->numbers, number_id(number)) : NO_POSITION;
    return position == NO_POSITION ? NULL : &known->plans[position];
}

static bool has_every_outcome(const struct plan *plan) {
    for (size_t i = 0; i < plan->script_count; i++)
        if (plan->scripts[i].outcome == OUTCOME_NONE) return false;
    return true;
}

/* It is read again, since what was read first lives only as long as the store. */
static int add_known(struct known_plans *known, const struct plan *plan, struct error *err) {
    struct plan lasting = {.number = plan->number};
    if (plan_read(&known->arena, arena_strdup(&known->arena, plan->path), &lasting, err) < 0) return -1;
    known->numbers.arena = &known->arena;
    size_t count = id_map_add(&known->numbers, number_id(plan->number));
    *ARENA_PUSH(&known->arena, known->plans, count) = lasting;
    return 0;
}

void known_plans_close(struct known_plans *known, const struct plan *plan) {
    struct plan *lasting = find_known(known, plan->number);
    if (!lasting || lasting->is_closed) return;
    for (size_t i = 0; i < plan->files.count; i++)
        strings_add(&known->arena, &lasting->files, arena_strdup(&known->arena, plan->files.items[i]));
    lasting->is_closed = true;
}

static bool look_for_record(void *context, const char *name) {
    struct plan *plan = context;
    struct text script;
    uint64_t task;
    plan->has_records = attempt_parse_name(name, &script, &task, &(struct attempt){0});
    return !plan->has_records;
}

static int add_plan(struct arena *arena, struct store *store, struct known_plans *known, uint64_t number,
                    const char *name, struct error *err) {
    const struct plan *lasting = find_known(known, number);
    struct plan plan = lasting ? *lasting : (struct plan){.number = number};
    if (!lasting && plan_read(arena, path_join(arena, store->path, name), &plan, err) < 0) {
        if (errno != ENOENT) return -1;
        error_clear(err);
        strings_add(arena, &store->lost, plan.path);
        return 0;
    }
    if (!lasting && known && has_every_outcome(&plan) && add_known(known, &plan, err) < 0) return -1;
    if (plan_is_rendered_only(&plan) && folder_visit(plan.path, look_for_record, &plan, err) < 0) return -1;
    *ARENA_PUSH(arena, store->plans, store->plan_count) = plan;
    return 0;
}

static void drop_plans_without_list(struct arena *arena, struct store *store) {
    struct strings lists = {0};
    struct error err = {0};
    const char *folder = path_join(arena, store->path, "points");
    bool is_known = folder_list(arena, folder, &lists, &err) == 0 || !file_exists(folder);
    error_clear(&err); /* the ledger reports a list that cannot be read */
    size_t kept = 0;
    for (size_t i = 0; i < store->plan_count; i++) {
        const struct plan *plan = &store->plans[i];
        if (is_known && !plan_only_voids(plan) && strings_find(lists, plan->points) < 0)
            strings_add(arena, &store->lost, plan->path);
        else
            store->plans[kept++] = *plan;
    }
    store->plan_count = kept;
}

/* Submissions are numbered one after another, so a gap is a folder that has been removed. */
static void find_removed_folders(struct arena *arena, struct store *store, uint64_t *numbers, size_t count) {
    sort_numbers(numbers, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t first = i ? numbers[i - 1] + 1 : 1;
        if (numbers[i] <= first) continue;
        const char *name = arena_printf(arena, "%s/%" PRIu64, store->path, first);
        if (numbers[i] - first > 1) name = arena_printf(arena, "%s to %" PRIu64, name, numbers[i] - 1);
        strings_add(arena, &store->lost, name);
    }
}

static int read_plans(struct arena *arena, struct store *store, struct known_plans *known,
                      struct error *err) {
    struct strings names;
    if (folder_list(arena, store->path, &names, err) < 0) return -1;
    uint64_t *numbers = ARENA_NEW(arena, uint64_t, names.count);
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        uint64_t number;
        if (!text_to_count(text_of(names.items[i]), &number)) continue;
        numbers[count++] = number;
        if (number > store->last_number) store->last_number = number;
        if (add_plan(arena, store, known, number, names.items[i], err) < 0) return -1;
    }
    find_removed_folders(arena, store, numbers, count);
    drop_plans_without_list(arena, store);
    if (store->plan_count) qsort(store->plans, store->plan_count, sizeof *store->plans, compare_plans);
    return 0;
}

void store_note_losses(const struct store *store) {
    enum { MOST_NAMED = 5 };
    for (size_t i = 0; i < store->lost.count && i < MOST_NAMED; i++)
        note("%s has lost its plan or its point list, so its results are in no table; the sweep's next run "
             "measures any point that it still lacks",
             store->lost.items[i]);
    if (store->lost.count > MOST_NAMED)
        note("%zu more submissions in %s are lost in the same way", store->lost.count - MOST_NAMED,
             store->path);
}

static bool was_submitted(const struct plan *plan) {
    return plan->has_records || !plan_is_rendered_only(plan);
}

static bool is_later(const struct series *a, const struct series *b) {
    return a->submitted != b->submitted ? a->submitted : a->latest->number > b->latest->number;
}

bool series_replaces(const struct series *later, const struct series *earlier) {
    return is_later(later, earlier) && plans_compete(later->latest, earlier->latest);
}

static const struct reading *latest_reading(const struct store *store, const struct plan *plan) {
    for (const struct plan *later = store->plans + store->plan_count - 1; later > plan; later--)
        if (!plan_is_rendered_only(later) && !plan_only_voids(later) && plans_read_alike(later, plan))
            return &later->reading;
    return &plan->reading;
}

static void group_series(struct arena *arena, struct store *store) {
    for (struct plan *plan = store->plans; plan < store->plans + store->plan_count; plan++) {
        struct series *series = (struct series *)store_series(store, &plan->series);
        if (!series && plan_only_voids(plan)) continue;
        if (!series) series = ARENA_PUSH(arena, store->series, store->series_count);
        series->key = plan->series;
        *ARENA_PUSH(arena, series->plans, series->plan_count) = plan;
        bool submitted = was_submitted(plan);
        if (plan_only_voids(plan) || (series->submitted && !submitted)) continue;
        series->latest = plan;
        series->submitted = submitted;
    }
    for (struct series *series = store->series; series < store->series + store->series_count; series++) {
        series->reading = latest_reading(store, series->latest);
        series->current = true;
        for (const struct series *rival = store->series; rival < store->series + store->series_count; rival++)
            if (series_replaces(rival, series)) series->current = false;
    }
}

int store_open(struct arena *arena, const char *path, struct store *store, struct error *err) {
    return store_reopen(arena, path, NULL, store, err);
}

int store_reopen(struct arena *arena, const char *path, struct known_plans *known, struct store *store,
                 struct error *err) {
    *store = (struct store){.path = path};
    if (read_identity(arena, store, err) < 0 || read_plans(arena, store, known, err) < 0) return -1;
    group_series(arena, store);
    return 0;
}

const struct series *store_series(const struct store *store, const struct series_key *key) {
    for (size_t i = store->series_count; i-- > 0;)
        if (series_key_equal(&store->series[i].key, key)) return &store->series[i];
    return NULL;
}
