#include "aggregate/report/section.h"

#include "aggregate/stats/levels.h"
#include "aggregate/views/names.h"
#include "common/table/number.h"

#include <math.h>

static void keep_own_levels(struct arena *arena, struct summary *summary, size_t column) {
    struct strings all = summary->columns[column].levels,
                   own = {ARENA_NEW(arena, const char *, all.count), 0};
    uint32_t *places = ARENA_NEW(arena, uint32_t, all.count), *levels = summary->levels + column;
    size_t width = summary->column_count;
    for (size_t i = 0; i < summary->group_count; i++) places[levels[i * width]] = 1;
    for (size_t i = 0; i < all.count; i++)
        if (places[i]) places[i] = (uint32_t)own.count, own.items[own.count++] = all.items[i];
    for (size_t i = 0; i < summary->group_count; i++) levels[i * width] = places[levels[i * width]];
    summary->columns[column].levels = own;
}

static void keep_groups(struct arena *arena, struct summary *summary, const bool *chosen, size_t count) {
    const struct summary all = *summary;
    size_t width = all.column_count;
    summary->levels = ARENA_NEW(arena, uint32_t, count * width);
    summary->series = ARENA_NEW(arena, const struct chosen_series *, count);
    summary->rows = NULL, summary->group_count = summary->row_count = 0;
    for (size_t group = 0, row = 0; group < all.group_count; group++) {
        for (; row < all.row_count && all.rows[row].group == group; row++) {
            if (!chosen[group]) continue;
            struct summary_row *own = ARENA_PUSH(arena, summary->rows, summary->row_count);
            *own = all.rows[row], own->group = (uint32_t)summary->group_count;
        }
        if (!chosen[group]) continue;
        summary->series[summary->group_count] = all.series[group];
        memcpy(summary->levels + summary->group_count++ * width, all.levels + group * width,
               width * sizeof(uint32_t));
    }
    for (size_t i = 0; i < width; i++) keep_own_levels(arena, summary, i);
}

static double *sizes_of(struct arena *arena, struct strings levels) {
    double *sizes = ARENA_NEW(arena, double, levels.count);
    for (size_t i = 0; i < levels.count; i++) {
        if (!*levels.items[i])
            sizes[i] = NAN;
        else if (!level_size(levels.items[i], &sizes[i]) || !isfinite(sizes[i]))
            return NULL;
    }
    return isnan(sizes[levels.count - 1]) ? NULL : sizes;
}

/* The columns of a plain file play the part that their names suggest. */
static enum role role_of(const struct summary_column *column) {
    if (name_is_one_of(column->name, "nodes tasks cpus_per_task gpus")) return ROLE_RESOURCE;
    if (column->role != ROLE_RESULT) return column->role;
    return name_is_one_of(column->name, "site gpu host hostname machine cluster") ? ROLE_TAG : ROLE_PARAMETER;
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

struct section section_make(struct arena *arena, const struct summary *all, const bool *chosen) {
    size_t width = all->column_count, count = 0;
    for (size_t i = 0; i < all->group_count; i++) count += !chosen || chosen[i];
    struct section section = {"", *all, .sizes = ARENA_NEW(arena, double *, width),
                              .counts_bytes = ARENA_NEW(arena, bool, width)};
    struct summary_column *columns = section.summary.columns = ARENA_NEW(arena, struct summary_column, width);
    for (size_t i = 0; i < width; i++) columns[i] = all->columns[i];
    if (chosen && count < all->group_count) keep_groups(arena, &section.summary, chosen, count);
    for (size_t i = 0; i < width; i++) {
        size_t last = columns[i].levels.count - 1;
        struct number largest;
        columns[i].role = role_of(&columns[i]);
        section.sizes[i] = sizes_of(arena, columns[i].levels);
        /* A tag from a path, as in '{bytes}.csv', may be a parameter. */
        if (section.sizes[i] && columns[i].role == ROLE_TAG &&
            name_has_word(columns[i].name, "bytes size n threads ranks procs cores"))
            columns[i].role = ROLE_PARAMETER;
        section.counts_bytes[i] = section.sizes[i] &&
                                  number_read(text_of(columns[i].levels.items[last]), &largest) &&
                                  !largest.unit.length && largest.value == floor(largest.value) &&
                                  name_counts_bytes(columns[i].name, largest.value);
    }
    find_metrics(arena, &section);
    if (summary_find_column(all, field_names[FIELD_SWEEP]) == 0 && !section_varies(&section, 0))
        section.name = columns[0].levels.items[0];
    return section;
}

struct strings section_names(const struct summary *all) {
    static const char *nameless[] = {""};
    if (summary_find_column(all, field_names[FIELD_SWEEP]) == 0) return all->columns[0].levels;
    return (struct strings){nameless, all->group_count > 0};
}

struct section section_of_sweep(struct arena *arena, const struct summary *all, size_t position) {
    bool *chosen = section_names(all).count > 1 ? ARENA_NEW(arena, bool, all->group_count) : NULL;
    for (size_t i = 0; chosen && i < all->group_count; i++)
        chosen[i] = all->levels[i * all->column_count] == position;
    return section_make(arena, all, chosen);
}

struct section section_with_values(struct arena *arena, const struct section *whole, size_t metric) {
    const struct summary_row **rows = section_rows(arena, whole, metric);
    bool *chosen = ARENA_NEW(arena, bool, whole->summary.group_count);
    for (size_t i = 0; i < whole->summary.group_count; i++) chosen[i] = rows[i];
    return section_make(arena, &whole->summary, chosen);
}

const char *section_value(struct arena *arena, const struct section *section, size_t group, size_t column) {
    const char *value = summary_value(&section->summary, group, column);
    if (!*value || !section->counts_bytes[column]) return value;
    return bytes_label(arena, section->sizes[column][section_level(section, group, column)]);
}

struct strings section_constants(struct arena *arena, const struct section *section,
                                 const struct section *whole) {
    struct strings constants = {0};
    for (size_t i = *section->name != 0; i < section->summary.column_count; i++) {
        const char *value = section_value(arena, section, 0, i);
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
    size_t count = 0, group = 0;
    for (; group < section->summary.group_count; group++) {
        uint64_t key = 0;
        for (size_t i = 0; i < section->summary.column_count; i++)
            if (given[i] && i != column)
                key = (key + section_level(section, group, i) + 1) * 0x9e3779b97f4a7c15U, key ^= key >> 32;
        uint32_t place = id_map_add(&keys, key), level = section_level(section, group, column);
        if (place == count) *ARENA_PUSH(&scratch, levels, count) = level;
        if (!levels || levels[place] != level) break;
    }
    arena_free(&scratch);
    return group == section->summary.group_count;
}
