#include "aggregate/select/selection.h"

#include "aggregate/select/labels.h"
#include "common/store/columns.h"

#include <stdlib.h>

enum { SHORTEST_PREFIX = 4, MOST_LISTED = 8 };

/* Every submitted series of the stores, while they are being chosen from. */
struct offer {
    struct chosen_series series;
    size_t family; /* the copies of one store share it */
    bool current, chosen, offered_by_default;
};

struct chooser {
    struct arena *arena;
    struct offer *offers;
    size_t offer_count;
    struct strings family_ids, paths;
    size_t *path_families;
    enum runs_read runs;
    struct strings labels; /* that a relative selector stands for */
    struct selection *selection;
};

static const struct plan *latest_plan(const struct offer *offer) {
    return offer->series.copies[0].series->latest;
}

/* A plan that only forgets points counts here, since it makes its copy the newer one. */
static const char *last_change(const struct series *series) {
    const struct plan *last = series->plans[series->plan_count - 1];
    return plan_only_voids(last) ? last->created : series->latest->created;
}

static int compare_changes(const void *a, const void *b) {
    const struct series_copy *left = a, *right = b;
    int order = strcmp(last_change(right->series), last_change(left->series));
    return order ? order : strcmp(left->store->path, right->store->path);
}

static int compare_copies(const void *a, const void *b) {
    const struct series_copy *left = a, *right = b;
    int order = strcmp(right->series->latest->created, left->series->latest->created);
    return order ? order : strcmp(left->store->path, right->store->path);
}

static void add_copy(struct chooser *chooser, size_t family, struct series_copy copy) {
    struct offer *offer = chooser->offers, *end = offer ? offer + chooser->offer_count : NULL;
    while (offer != end &&
           !(offer->family == family && series_key_equal(offer->series.key, &copy.series->key)))
        offer++;
    if (offer == end) offer = ARENA_PUSH(chooser->arena, chooser->offers, chooser->offer_count);
    struct chosen_series *series = &offer->series;
    *ARENA_PUSH(chooser->arena, series->copies, series->copy_count) = copy;
    qsort(series->copies, series->copy_count, sizeof *series->copies, compare_changes);
    offer->family = family;
    series->store = series->copies[0].store;
    series->key = &copy.series->key;
    const struct plan *first = series_first_plan(copy.series);
    if (!series->first_plan || strcmp(first->created, series->first_plan->created) < 0)
        series->first_plan = first;
}

/* A reading that was mended on one site, or in one copy, holds for the others. */
static const struct reading *latest_reading(const struct chooser *chooser, const struct offer *offer) {
    const struct offer *latest = offer;
    for (const struct offer *other = chooser->offers; other < chooser->offers + chooser->offer_count; other++)
        if (same(other->series.store->sweep, offer->series.store->sweep) &&
            plans_read_alike(latest_plan(other), latest_plan(offer)) &&
            compare_copies(other->series.copies, latest->series.copies) < 0)
            latest = other;
    return latest->series.copies[0].series->reading;
}

/* The store's family, or SIZE_MAX if it cannot be read. */
static size_t open_store(struct chooser *chooser, const char *path) {
    struct store *store = ARENA_NEW(chooser->arena, struct store, 1);
    struct error err = {0};
    if (store_open(chooser->arena, path, store, &err) < 0) {
        strings_add(chooser->arena, &chooser->selection->problems, arena_strdup(chooser->arena, err.message));
        error_clear(&err);
        return SIZE_MAX;
    }
    store_note_losses(store);
    strings_add_once(chooser->arena, &chooser->family_ids, store->id);
    size_t family = (size_t)strings_find(chooser->family_ids, store->id);
    for (const struct series *series = store->series; series != store->series + store->series_count; series++)
        if (series->submitted) add_copy(chooser, family, (struct series_copy){store, series});
    return family;
}

static size_t family_of(struct chooser *chooser, const char *path) {
    long known = strings_find(chooser->paths, path);
    if (known >= 0) return chooser->path_families[known];
    chooser->path_families[chooser->paths.count] = open_store(chooser, path);
    strings_add(chooser->arena, &chooser->paths, path);
    return chooser->path_families[chooser->paths.count - 1];
}

/* The store decides among its own series. Between copies, only the dates can. */
static bool replaces(const struct offer *a, const struct offer *b) {
    if (a == b || a->family != b->family) return false;
    if (a->series.store == b->series.store)
        return series_replaces(a->series.copies->series, b->series.copies->series);
    return plans_compete(latest_plan(a), latest_plan(b)) &&
           compare_copies(a->series.copies, b->series.copies) < 0;
}

static bool is_replaced(const struct chooser *chooser, const struct offer *offer, bool within_revision) {
    for (size_t i = 0; i < chooser->offer_count; i++)
        if (replaces(&chooser->offers[i], offer) &&
            (!within_revision || same(chooser->offers[i].series.key->revision, offer->series.key->revision)))
            return true;
    return false;
}

static bool starts_hash(const char *selector, const char *hash) {
    size_t length = strlen(selector);
    return same(selector, hash) || (length >= SHORTEST_PREFIX && strncmp(selector, hash, length) == 0);
}

static bool is_a_label(const struct chooser *chooser, const char *selector) {
    for (size_t i = 0; i < chooser->offer_count; i++)
        if (same(chooser->offers[i].series.key->label, selector) ||
            same(chooser->offers[i].series.key->profile, selector))
            return true;
    return false;
}

static bool is_relative(const struct chooser *chooser, const char *selector) {
    return selector && selector_is_relative(selector) && !is_a_label(chooser, selector);
}

static bool choose(struct chooser *chooser, struct offer *offer, const char *selector) {
    const struct series_key *key = offer->series.key;
    bool matches, by_hash = false;
    if (!selector && chooser->runs == EVERY_RUN) {
        matches = by_hash = !*key->profile;
    } else if (!selector) {
        matches = offer->current && !*key->profile;
        offer->offered_by_default = true;
    } else if (same(selector, "all")) {
        matches = by_hash = offer->series.all_asked_for = true;
    } else if (is_relative(chooser, selector)) {
        matches = offer->current && !*key->profile && strings_find(chooser->labels, key->label) >= 0;
    } else if (is_a_label(chooser, selector)) {
        matches =
            offer->current && (same(key->label, selector) || (*selector && same(key->profile, selector)));
    } else {
        matches = by_hash =
            !*key->profile && (starts_hash(selector, key->setup) ||
                               (starts_hash(selector, key->revision) && !is_replaced(chooser, offer, true)));
    }
    offer->chosen |= matches;
    offer->series.revision_asked_for |= by_hash;
    return matches;
}

static void add_once(struct arena *arena, struct strings *list, const char *item) {
    if (!*item || strings_find(*list, item) >= 0 || list->count > MOST_LISTED) return;
    strings_add(arena, list, list->count == MOST_LISTED ? "..." : item);
}

static int refuse_selector(const struct chooser *chooser, const char *selector, struct error *err) {
    struct strings known = {0};
    for (size_t i = chooser->offer_count; i-- > 0;) {
        add_once(chooser->arena, &known, chooser->offers[i].series.key->label);
        add_once(chooser->arena, &known, chooser->offers[i].series.key->revision);
    }
    strings_add(chooser->arena, &known, "all");
    return error_mistake(err, "@%s is no revision or label of these runs; there is @%s", selector,
                         strings_join(chooser->arena, known, ", @"));
}

/* The stores of one path share one order of labels, so a sweep that was not run last night is missed. */
static int resolve_labels(struct chooser *chooser, const struct input_store *stores, size_t count,
                          struct error *err) {
    struct dated_label *labels = NULL;
    size_t label_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t family = family_of(chooser, stores[i].path);
        for (size_t j = 0; j < chooser->offer_count; j++) {
            const struct offer *offer = &chooser->offers[j];
            const struct series_key *key = offer->series.key;
            if (offer->family == family && offer->current && *key->label && !*key->profile)
                *ARENA_PUSH(chooser->arena, labels, label_count) =
                    (struct dated_label){.name = key->label, .created = offer->series.first_plan->created};
        }
    }
    if (labels_choose(chooser->arena, stores->selector, labels, label_count, &chooser->labels, err) < 0)
        return -1;
    if (chooser->labels.count > 1) chooser->selection->pooled_labels = chooser->labels.count;
    return 0;
}

/* For the stores of one path. */
static int apply_selector(struct chooser *chooser, const struct input_store *stores, size_t count,
                          struct error *err) {
    const char *selector = stores->selector;
    if (is_relative(chooser, selector) && resolve_labels(chooser, stores, count, err) < 0) return -1;
    bool matched = false;
    for (size_t i = 0; i < count; i++) {
        size_t family = family_of(chooser, stores[i].path);
        matched |= family == SIZE_MAX;
        for (size_t j = 0; j < chooser->offer_count; j++)
            if (chooser->offers[j].family == family)
                matched |= choose(chooser, &chooser->offers[j], selector);
    }
    return matched || !selector || same(selector, "all") ? 0 : refuse_selector(chooser, selector, err);
}

static int apply_selectors(struct chooser *chooser, const struct inputs *inputs, struct error *err) {
    const struct input_store *stores = inputs->stores;
    for (size_t i = 0; i < inputs->store_count; i++) family_of(chooser, stores[i].path);
    for (size_t i = 0; i < chooser->offer_count; i++) {
        struct offer *offer = &chooser->offers[i];
        offer->current = !is_replaced(chooser, offer, false);
        offer->series.reading = latest_reading(chooser, offer);
    }
    for (size_t first = 0, end = 0; first < inputs->store_count; first = end) {
        while (end < inputs->store_count && stores[end].operand == stores[first].operand) end++;
        if (apply_selector(chooser, stores + first, end - first, err) < 0) return -1;
    }
    return 0;
}

static const char *series_value(const struct chosen_series *series, enum field field) {
    return series_column(series->store, series->key, field);
}

static int compare_series(const void *a, const void *b) {
    const struct chosen_series *left = a, *right = b;
    int order = 0;
    for (enum field field = FIELD_SWEEP; !order && field <= FIELD_LABEL; field++)
        order = strverscmp(series_value(left, field), series_value(right, field));
    if (!order) order = compare_copies(right->copies, left->copies);
    return order ? order : strcmp(left->key->setup, right->key->setup);
}

static bool is_allowed(const struct filter *filter, const struct chosen_series *series) {
    for (enum field field = FIELD_SWEEP; field <= FIELD_REVISION; field++)
        if (!filter_allows(filter, field_names[field], series_value(series, field))) return false;
    return true;
}

static int refuse_mixed_revisions(struct arena *arena, const struct selection *selection, struct error *err) {
    const struct chosen_series *all = selection->series;
    for (size_t i = 0; i < selection->count; i++) {
        struct strings lines = {0};
        bool mixed = false;
        for (size_t j = i; j < selection->count && !all[i].revision_asked_for &&
                           same(all[i].store->sweep, all[j].store->sweep);
             j++) {
            if (all[j].revision_asked_for || !same(all[i].key->label, all[j].key->label)) continue;
            mixed |= !same(all[i].key->revision, all[j].key->revision);
            strings_add(arena, &lines,
                        arena_printf(arena, "  %s has revision %s", series_name(arena, &all[j]),
                                     all[j].key->revision));
        }
        if (mixed)
            return error_set(
                err,
                "the latest runs of %s differ in revision:\n%s\nrun them again with the same code, "
                "or choose with PATH@REVISION or PATH@all",
                all[i].store->sweep, strings_join(arena, lines, "\n"));
    }
    return 0;
}

/* What to put behind the @ to get a series that was left out. */
static const char *selector_for(const struct chooser *chooser, const struct offer *offer) {
    const struct series_key *key = offer->series.key;
    if (*key->profile) return offer->series.key->label;
    return is_replaced(chooser, offer, true) ? key->setup : key->revision;
}

int selection_make(struct arena *arena, const struct inputs *inputs, const struct filter *filter,
                   enum runs_read runs, struct selection *selection, struct error *err) {
    *selection = (struct selection){0};
    struct chooser chooser = {.arena = arena,
                              .runs = runs,
                              .selection = selection,
                              .path_families = ARENA_NEW(arena, size_t, inputs->store_count)};
    if (!inputs->store_count) return 0;
    if (apply_selectors(&chooser, inputs, err) < 0) return -1;
    struct strings others = {0};
    for (size_t i = chooser.offer_count; i-- > 0;) {
        const struct offer *offer = &chooser.offers[i];
        if (!offer->chosen && offer->offered_by_default)
            add_once(arena, &others, selector_for(&chooser, offer));
        if (offer->chosen && is_allowed(filter, &offer->series))
            *ARENA_PUSH(arena, selection->series, selection->count) = offer->series;
    }
    if (selection->count)
        qsort(selection->series, selection->count, sizeof *selection->series, compare_series);
    if (others.count)
        strings_add(arena, &selection->remarks,
                    arena_printf(
                        arena,
                        "runs of an earlier revision or setup, or with a profiler, are left out; select them "
                        "with PATH@%s or PATH@all",
                        strings_join(arena, others, ", @")));
    if (!chooser.offer_count && !selection->problems.count)
        strings_add(arena, &selection->remarks, "nothing has been submitted in these stores");
    return refuse_mixed_revisions(arena, selection, err);
}
