#include "aggregate/report/section.h"

#include "aggregate/report/dates.h"
#include "aggregate/stats/levels.h"
#include "aggregate/views/names.h"
#include "common/table/number.h"

#include <math.h>
#include <stdlib.h>

static void keep_own_levels(struct arena *arena, struct summary *summary, size_t column) {
    struct strings all = summary->columns[column].levels;
    struct strings own = {.items = ARENA_NEW(arena, const char *, all.count)};
    uint32_t *places = ARENA_NEW(arena, uint32_t, all.count);
    uint32_t *levels = summary->levels + column;
    size_t width = summary->column_count;
    for (size_t i = 0; i < summary->group_count; i++) places[levels[i * width]] = 1;
    for (size_t i = 0; i < all.count; i++) {
        if (!places[i]) continue;
        places[i] = (uint32_t)own.count;
        own.items[own.count++] = all.items[i];
    }
    for (size_t i = 0; i < summary->group_count; i++) levels[i * width] = places[levels[i * width]];
    summary->columns[column].levels = own;
}

/* Cuts the source's summary down to the `count` groups in `origins`. */
static void keep_groups(struct arena *arena, struct summary *summary, const uint32_t *origins, size_t count) {
    const struct summary all = *summary;
    size_t width = all.column_count;
    summary->levels = ARENA_NEW(arena, uint32_t, count * width);
    summary->series = ARENA_NEW(arena, const struct chosen_series *, count);
    summary->group_count = count;
    summary->rows = NULL;
    summary->row_count = 0;
    for (size_t group = 0, row = 0; group < count; group++) {
        for (; row < all.row_count && all.rows[row].group <= origins[group]; row++) {
            if (all.rows[row].group < origins[group]) continue;
            struct summary_row *own = ARENA_PUSH(arena, summary->rows, summary->row_count);
            *own = all.rows[row];
            own->group = (uint32_t)group;
        }
        summary->series[group] = all.series[origins[group]];
        memcpy(summary->levels + group * width, all.levels + origins[group] * width,
               width * sizeof(uint32_t));
    }
    for (size_t i = 0; i < width; i++) keep_own_levels(arena, summary, i);
}

/* NULL unless `read` takes every level that is not empty. */
static double *sizes_of(struct arena *arena, struct strings levels,
                        bool (*read)(const char *level, double *size)) {
    double *sizes = ARENA_NEW(arena, double, levels.count);
    for (size_t i = 0; i < levels.count; i++) {
        if (!*levels.items[i])
            sizes[i] = NAN;
        else if (!read(levels.items[i], &sizes[i]) || !isfinite(sizes[i]))
            return NULL;
    }
    return isnan(sizes[levels.count - 1]) ? NULL : sizes;
}

/* The columns of a plain file play the part that their names suggest, and so do those that --each adds. */
static enum role role_of(const struct summary_column *column) {
    if (name_is_one_of(column->name, "nodes tasks cpus_per_task gpus")) return ROLE_RESOURCE;
    if (name_is_one_of(column->name, "on_node on_gpu")) return ROLE_TAG;
    if (column->role != ROLE_RESULT) return column->role;
    return name_is_one_of(column->name, "site gpu host result_host hostname machine cluster")
               ? ROLE_TAG
               : ROLE_PARAMETER;
}

static void find_metrics(struct arena *arena, struct section *section) {
    const struct summary *summary = &section->summary;
    section->has_rows = ARENA_NEW(arena, bool, summary->metric_count);
    section->has_values = ARENA_NEW(arena, bool, summary->metric_count);
    for (size_t i = 0; i < summary->row_count; i++) {
        section->has_rows[summary->rows[i].metric] = true;
        section->has_values[summary->rows[i].metric] |= summary->rows[i].statistics.count > 0;
    }
}

static bool counts_bytes(const struct summary_column *column) {
    struct number largest;
    return number_read(text_of(column->levels.items[column->levels.count - 1]), &largest) &&
           !largest.unit.length && largest.value == floor(largest.value) &&
           name_counts_bytes(column->name, largest.value);
}

static void measure_column(struct arena *arena, struct section *section, size_t position) {
    struct summary_column *column = &section->summary.columns[position];
    column->role = role_of(column);
    double *dates = sizes_of(arena, column->levels, date_read);
    section->sizes[position] = dates ? dates : sizes_of(arena, column->levels, level_size);
    if (!section->sizes[position]) return;
    section->quantities[position] = dates                  ? QUANTITY_DATE
                                    : counts_bytes(column) ? QUANTITY_BYTES
                                                           : QUANTITY_NUMBER;
    /* A tag from a path, as in '{bytes}.csv', may be a parameter. */
    if (column->role == ROLE_TAG && name_has_word(column->name, "bytes size n threads ranks procs cores"))
        column->role = ROLE_PARAMETER;
}

static void find_timeline(struct arena *arena, struct section *section) {
    const struct history *history = &section->source->history;
    size_t count = section->summary.group_count;
    struct submission *submissions = history->run_count ? ARENA_NEW(arena, struct submission, count) : NULL;
    for (size_t i = 0; submissions && i < count; i++) {
        uint32_t run = history->run_of_group[section->origins[i]];
        if (run < history->run_count)
            submissions[i] = (struct submission){.time_s = history->runs[run].time_s, .run = run};
    }
    struct timeline timeline = timeline_make(arena, &section->summary, submissions);
    section->timeline = timeline;
    if (!timeline.is_history) return;
    section->sizes[timeline.column] = timeline.places;
    section->quantities[timeline.column] = timeline.has_dates ? QUANTITY_DATE : QUANTITY_ORDER;
}

/* `origins` rise, and are at least one. */
static struct section section_make(struct arena *arena, const struct section_source *source,
                                   uint32_t *origins, size_t count) {
    const struct summary *all = source->summary;
    size_t width = all->column_count;
    struct section section = {.source = source,
                              .name = "",
                              .summary = *all,
                              .origins = origins,
                              .quantities = ARENA_NEW(arena, enum quantity, width),
                              .sizes = ARENA_NEW(arena, double *, width)};
    section.summary.columns = ARENA_NEW(arena, struct summary_column, width);
    for (size_t i = 0; i < width; i++) section.summary.columns[i] = all->columns[i];
    if (count < all->group_count) keep_groups(arena, &section.summary, origins, count);
    for (size_t i = 0; i < width; i++) measure_column(arena, &section, i);
    find_timeline(arena, &section);
    find_metrics(arena, &section);
    if (summary_find_column(all, field_names[FIELD_SWEEP]) == 0 && !section_varies(&section, 0))
        section.name = section.summary.columns[0].levels.items[0];
    return section;
}

struct strings section_names(const struct summary *all) {
    static const char *nameless[] = {""};
    if (summary_find_column(all, field_names[FIELD_SWEEP]) == 0) return all->columns[0].levels;
    return (struct strings){.items = nameless, .count = all->group_count > 0};
}

struct section section_of_sweep(struct arena *arena, const struct section_source *source, size_t position) {
    const struct summary *all = source->summary;
    if (section_names(all).count == 1) return section_of_all(arena, source);
    uint32_t *origins = ARENA_NEW(arena, uint32_t, all->group_count);
    size_t count = 0;
    for (uint32_t i = 0; i < all->group_count; i++)
        if (all->levels[i * all->column_count] == position) origins[count++] = i;
    return section_make(arena, source, origins, count);
}

struct section section_of_all(struct arena *arena, const struct section_source *source) {
    uint32_t *origins = ARENA_NEW(arena, uint32_t, source->summary->group_count);
    for (uint32_t i = 0; i < source->summary->group_count; i++) origins[i] = i;
    return section_make(arena, source, origins, source->summary->group_count);
}

struct section section_with_values(struct arena *arena, const struct section *whole, size_t metric) {
    const struct summary_row **rows = section_rows(arena, whole, metric);
    uint32_t *origins = ARENA_NEW(arena, uint32_t, whole->summary.group_count);
    size_t count = 0;
    for (size_t i = 0; i < whole->summary.group_count; i++)
        if (rows[i]) origins[count++] = whole->origins[i];
    return section_make(arena, whole->source, origins, count);
}

struct section section_newest(struct arena *arena, const struct section *whole, size_t count) {
    size_t column = (size_t)whole->timeline.column;
    size_t older = whole->summary.columns[column].levels.count - count;
    uint32_t *origins = ARENA_NEW(arena, uint32_t, whole->summary.group_count);
    size_t kept = 0;
    for (size_t i = 0; i < whole->summary.group_count; i++)
        if (whole->timeline.ranks[section_level(whole, i, column)] >= older)
            origins[kept++] = whole->origins[i];
    return section_make(arena, whole->source, origins, kept);
}

struct summary section_summary_of_metric(struct arena *arena, const struct section *section, size_t metric) {
    const struct summary *all = &section->summary;
    struct summary own = *all;
    own.rows = ARENA_NEW(arena, struct summary_row, all->group_count);
    own.row_count = 0;
    for (size_t i = 0; i < all->row_count; i++)
        if (all->rows[i].metric == metric && all->rows[i].statistics.count)
            own.rows[own.row_count++] = all->rows[i];
    return own;
}

struct dataset source_listener(struct arena *arena, const struct section_source *source) {
    struct dataset listener = *source->data;
    listener.arena = arena;
    listener.problems = (struct strings){0};
    listener.remarks = (struct strings){0};
    return listener;
}

static int compare_origins(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

long section_find_group(const struct section *section, size_t origin) {
    uint32_t key = (uint32_t)origin;
    const uint32_t *found =
        bsearch(&key, section->origins, section->summary.group_count, sizeof key, compare_origins);
    return found ? found - section->origins : -1;
}

enum direction section_direction(const struct section *section, size_t metric) {
    const struct summary *summary = &section->summary;
    for (const struct summary_row *row = summary->rows; row < summary->rows + summary->row_count; row++)
        if (row->metric == metric && row->direction) return row->direction;
    return DIRECTION_UNKNOWN;
}

bool section_states_problem(const struct section *section, size_t column) {
    const char *name = section->summary.columns[column].name;
    if (section->summary.columns[column].is_unit || same(name, summary_work(&section->summary, 0)) ||
        quantity_is_time(section->quantities[column]))
        return true;
    if (name_has_word(name, "block tile chunk batch buffer unroll vector group thread threads task tasks"))
        return false;
    return section->quantities[column] == QUANTITY_BYTES ||
           name_has_word(name,
                         "n m k nx ny nz size length count elements cells points particles atoms rows "
                         "columns step steps iterations seed mesh matrix problem input dataset case workload "
                         "kernel benchmark test name op operation function precision type device peer");
}

const char *section_value(struct arena *arena, const struct section *section, size_t group, size_t column) {
    const char *value = summary_value(&section->summary, group, column);
    if (!*value || section->quantities[column] != QUANTITY_BYTES) return value;
    return bytes_label(arena, section_size(section, group, column));
}

struct strings section_constants(struct arena *arena, const struct section *section,
                                 const struct section *whole) {
    struct strings constants = {0};
    for (size_t i = *section->name != 0; i < section->summary.column_count; i++) {
        const char *value = section_value(arena, section, 0, i);
        if (section->summary.columns[i].is_implied) continue;
        if (!section_varies(section, i) && *value && (!whole || section_varies(whole, i)))
            strings_add(arena, &constants,
                        arena_printf(arena, "%s=%s", section->summary.columns[i].name, value));
    }
    return constants;
}

const struct summary_row **section_rows(struct arena *arena, const struct section *section, size_t metric) {
    const struct summary *summary = &section->summary;
    const struct summary_row **rows = ARENA_NEW(arena, const struct summary_row *, summary->group_count);
    for (size_t i = 0; i < summary->row_count; i++)
        if (summary->rows[i].metric == metric && summary->rows[i].statistics.count)
            rows[summary->rows[i].group] = &summary->rows[i];
    return rows;
}

bool section_determines(const struct section *section, const bool *given, size_t column) {
    struct arena scratch = {0};
    struct id_map keys = {.arena = &scratch};
    uint32_t *levels = NULL;
    size_t count = 0;
    size_t group = 0;
    for (; group < section->summary.group_count; group++) {
        uint64_t key = 0;
        for (size_t i = 0; i < section->summary.column_count; i++) {
            if (!given[i] || i == column) continue;
            key = (key + section_level(section, group, i) + 1) * 0x9e3779b97f4a7c15U;
            key ^= key >> 32;
        }
        uint32_t place = id_map_add(&keys, key);
        uint32_t level = section_level(section, group, column);
        if (place == count) *ARENA_PUSH(&scratch, levels, count) = level;
        if (!levels || levels[place] != level) break;
    }
    arena_free(&scratch);
    return group == section->summary.group_count;
}
