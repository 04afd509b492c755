#include "aggregate/stats/families.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/levels.h"

static struct ranking rank_groups(const struct summary *summary, const size_t *level_counts) {
    return (struct ranking){.positions = summary->levels,
                            .count = summary->group_count,
                            .width = summary->column_count,
                            .level_counts = level_counts};
}

/* The share of a column's values that no reference group has. */
static double part_without_reference(struct arena *arena, const struct summary *summary,
                                     const bool *is_reference, size_t column) {
    size_t levels = summary->columns[column].levels.count;
    size_t shared = 0;
    bool *is_shared = ARENA_NEW(arena, bool, levels);
    for (size_t i = 0; i < summary->group_count; i++) {
        uint32_t level = summary->levels[i * summary->column_count + column];
        if (!is_reference[i] || is_shared[level]) continue;
        is_shared[level] = true;
        shared++;
    }
    return 1 - (double)shared / (double)levels;
}

/* The share of the values of `other` that do not occur with every level of `column`. */
static double unshared_part(struct arena *arena, const struct summary *summary, size_t column, size_t other) {
    size_t width = summary->column_count, levels = summary->columns[other].levels.count, shared = 0;
    size_t *level_counts = ARENA_NEW(arena, size_t, width), *partners = ARENA_NEW(arena, size_t, levels);
    level_counts[column] = summary->columns[column].levels.count;
    level_counts[other] = levels;
    struct ranking ranking = rank_groups(summary, level_counts);
    const uint32_t *order = ranking_sort(arena, ranking);
    for (size_t i = 0; i < summary->group_count; i++) {
        const uint32_t *own = summary->levels + order[i] * width;
        if (i && ranking_ties(ranking, order[i - 1], order[i])) continue;
        shared += ++partners[own[other]] == level_counts[column];
    }
    return 1 - (double)shared / (double)levels;
}

static bool measures_work(const struct summary *summary, const char *name) {
    for (size_t i = 0; i < summary->group_count; i++)
        if (same(summary_work(summary, i), name)) return true;
    return false;
}

/* A site brings its GPU and its cores, and more tasks bring more nodes. But two sweeps never stand for each
 * other, nor two values of a parameter, nor two counts of nodes or GPUs on different sites. */
static bool may_follow(const struct summary *summary, enum role leader, const struct summary_column *column) {
    enum field field = field_named(column->name);
    if (leader == ROLE_TAG)
        return column->role == ROLE_TAG ? field < FIELD_COUNT && field != FIELD_SWEEP
                                        : field == FIELD_TASKS || field == FIELD_CPUS_PER_TASK;
    if (leader != ROLE_PARAMETER && leader != ROLE_RESOURCE) return false;
    return column->role == ROLE_RESOURCE || column->is_derived || measures_work(summary, column->name);
}

/* How much each column would keep groups from their fellows; 0 for one that must stay. */
static double *rate_followers(struct arena *arena, const struct summary *summary, const bool *varies,
                              const bool *is_reference) {
    const struct summary_column *columns = summary->columns;
    double *unshared = ARENA_NEW(arena, double, summary->column_count);
    for (size_t leader = 0; leader < summary->column_count; leader++) {
        for (size_t i = 0; varies[leader] && i < summary->column_count; i++) {
            if (varies[i] || columns[i].levels.count < 2 ||
                !may_follow(summary, columns[leader].role, &columns[i]))
                continue;
            struct arena scratch = {0};
            unshared[i] += is_reference ? part_without_reference(&scratch, summary, is_reference, i)
                                        : unshared_part(&scratch, summary, leader, i);
            arena_free(&scratch);
        }
    }
    return unshared;
}

static size_t number_groups(struct arena *arena, const struct summary *summary, const bool *is_left_out,
                            uint32_t *numbers) {
    size_t *level_counts = ARENA_NEW(arena, size_t, summary->column_count);
    for (size_t i = 0; i < summary->column_count; i++)
        if (!is_left_out[i]) level_counts[i] = summary->columns[i].levels.count;
    return ranking_number(rank_groups(summary, level_counts), numbers);
}

static void leave_out_followers(struct arena *arena, const struct summary *summary, double *unshared,
                                struct families *families) {
    for (;;) {
        size_t next = 0;
        for (size_t i = 1; i < summary->column_count; i++)
            if (unshared[i] >= unshared[next]) next = i;
        if (!summary->column_count || unshared[next] == 0) return;
        unshared[next] = 0;
        families->is_left_out[next] = true;
        if (number_groups(arena, summary, families->is_left_out, families->of_group) < summary->group_count)
            families->is_left_out[next] = false;
    }
}

struct families families_find(struct arena *arena, const struct summary *summary,
                              struct family_request request) {
    size_t width = summary->column_count;
    struct families families = {.of_group = ARENA_NEW(arena, uint32_t, summary->group_count),
                                .is_left_out = ARENA_NEW(arena, bool, width)};
    bool *varies = ARENA_NEW(arena, bool, width);
    for (size_t i = 0; i < width; i++)
        varies[i] = strings_find(request.varying, summary->columns[i].name) >= 0;
    if (request.with_followers) {
        double *unshared = rate_followers(arena, summary, varies, request.is_reference);
        leave_out_followers(arena, summary, unshared, &families);
    }
    for (size_t i = 0; i < width; i++) {
        if (families.is_left_out[i]) strings_add(arena, &families.followers, summary->columns[i].name);
        families.is_left_out[i] |= varies[i];
    }
    number_groups(arena, summary, families.is_left_out, families.of_group);
    return families;
}

struct row_sets families_rows(struct arena *arena, const struct summary *summary,
                              const struct families *families) {
    uint32_t *positions = ARENA_NEW(arena, uint32_t, 2 * summary->row_count);
    for (size_t i = 0; i < summary->row_count; i++) {
        positions[2 * i] = families->of_group[summary->rows[i].group];
        positions[2 * i + 1] = summary->rows[i].metric;
    }
    struct ranking ranking = {.positions = positions,
                              .count = summary->row_count,
                              .width = 2,
                              .level_counts = (size_t[]){summary->group_count, summary->metric_count}};
    uint32_t *order = ranking_sort(arena, ranking);
    struct row_sets sets = {0};
    for (size_t i = 0; i < summary->row_count; i++) {
        if (!i || !ranking_ties(ranking, order[i - 1], order[i]))
            ARENA_PUSH(arena, sets.items, sets.count)->rows = order + i;
        sets.items[sets.count - 1].count++;
    }
    return sets;
}

void row_set_keep_judged(const struct summary *summary, struct row_set *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (row_is_judged(summary, &summary->rows[set->rows[i]])) set->rows[kept++] = set->rows[i];
    set->count = kept;
}
