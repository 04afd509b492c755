#include "aggregate/select/series.h"

#include "common/store/state.h"

const char *series_name(struct arena *arena, const struct chosen_series *series) {
    struct strings details = {0};
    if (*series->key->partition) strings_add(arena, &details, series->key->partition);
    if (*series->key->toolchain) strings_add(arena, &details, series->key->toolchain);
    if (*series->key->label)
        strings_add(arena, &details, arena_printf(arena, "label %s", series->key->label));
    return arena_printf(arena, details.count ? "%s/%s (%s)" : "%s/%s%s", series->store->sweep,
                        series->store->site, strings_join(arena, details, ", "));
}

const struct plan *series_first_plan(const struct series *series) {
    for (size_t i = 0; i < series->plan_count; i++)
        if (!plan_is_rendered_only(series->plans[i])) return series->plans[i];
    return series->latest;
}

/* Adds what an older or diverged copy knows to the points of the newer ones. */
static void merge_copy(struct arena *arena, struct id_map *ids, const struct ledger *ledger,
                       struct point **points, size_t *count) {
    bool is_latest = *count == 0;
    for (size_t i = 0; i < ledger->entry_count; i++) {
        const struct entry *entry = &ledger->entries[i];
        if (!is_latest && !entry->job) continue;
        uint32_t position = id_map_add(ids, point_id(entry->row));
        if (position >= *count) {
            *ARENA_PUSH(arena, *points, *count) = (struct point){entry, ledger};
            continue;
        }
        const struct entry *known = (*points)[position].entry;
        if (!known->done && !known->outdated && !known->voided && (entry->done || !known->job) &&
            point_same_allocation(known->row, entry->row))
            (*points)[position] = (struct point){entry, ledger};
    }
}

static void add_point(struct arena *arena, struct chosen_series *series, struct point point) {
    if (point.entry->done)
        *ARENA_PUSH(arena, series->done, series->done_count) = point;
    else if (point.entry->ruled_out)
        series->ruled_out_count++;
    else if (state_matters(point.entry) && !point.entry->forgotten)
        *ARENA_PUSH(arena, series->missing, series->missing_count) = point;
}

int series_load(struct arena *arena, struct arena *kept_files, struct chosen_series *series, bool unjudged,
                struct error *err) {
    series->done_count = series->missing_count = series->outdated_count = series->ruled_out_count = 0;
    series->ledger = NULL;
    struct id_map ids = {.arena = arena};
    struct point *merged = NULL;
    size_t merged_count = 0;
    for (size_t i = 0; i < series->copy_count; i++) {
        struct ledger *ledger = ARENA_NEW(arena, struct ledger, 1);
        struct ledger_request request = {.store = series->copies[i].store,
                                         .series = series->copies[i].series,
                                         .reading = series->reading,
                                         .unjudged = unjudged,
                                         .kept_files = unjudged && i == 0 ? kept_files : NULL,
                                         .keeps_outdated = series->all_asked_for};
        if (ledger_read(arena, &request, ledger, err) < 0) return -1;
        if (i == 0) series->ledger = ledger;
        if (i == 0) series->outdated_count = ledger->outdated_count;
        if (series->copy_count > 1) merge_copy(arena, &ids, ledger, &merged, &merged_count);
        for (size_t j = 0; series->copy_count == 1 && j < ledger->entry_count; j++)
            add_point(arena, series, (struct point){&ledger->entries[j], ledger});
    }
    for (size_t i = 0; i < merged_count; i++) add_point(arena, series, merged[i]);
    for (size_t i = 0; series->ledger && i < series->ledger->voided_count; i++)
        add_point(arena, series, (struct point){&series->ledger->voided[i], series->ledger});
    return 0;
}

struct chosen_series series_of_ledger(struct arena *arena, const struct ledger *ledger,
                                      enum points_taken taken) {
    const struct series_key *key = &ledger->series->key;
    struct chosen_series series = {.store = ledger->store,
                                   .key = key,
                                   .reading = ledger->reading,
                                   .first_plan = series_first_plan(ledger->series),
                                   .ledger = ledger};
    for (size_t i = 0; i < ledger->entry_count; i++)
        if (ledger->entries[i].done && (ledger->entries[i].wanted || taken == POINTS_DONE))
            add_point(arena, &series, (struct point){&ledger->entries[i], ledger});
    return series;
}
