#include "aggregate/stats/merge.h"

#include "aggregate/stats/unit_columns.h"
#include "common/base/workers.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A group as one thread has it. */
struct member {
    struct values *values;
    uint32_t first_part;
    uint32_t set; /* in the merger's `sets` */
};

/* For each list of a member's values, the summary's metric or NO_POSITION. */
struct merged_set {
    uint32_t *metrics;
    size_t count;
};

struct merger {
    struct arena *arena, *of_tallies, scratch;
    const struct dataset *data;
    struct summary *summary;
    bool shares_units;
    struct merged_set *sets; /* those of one thread after another */
    size_t set_count;
    uint32_t first_sets[MOST_WORKERS];
    struct member *members;
    size_t member_count;
    size_t *varying;            /* the columns by which the members are ranked */
    struct row_source *sources; /* for each row of the summary */
    /* While a group's rows are listed: */
    const struct values **metric_values;
    uint32_t *group_metrics;
};

static int compare_parsers(const void *a, const void *b) {
    const struct metric_parser *left = a, *right = b;
    int order = place_compare(left->first, right->first);
    return order ? order : strcmp(left->name, right->name);
}

static void add_sets(struct merger *merger, const struct tally *tally, const struct id_map *accepted) {
    uint32_t *metrics = ARENA_NEW(&merger->scratch, uint32_t, tally->metric_parser_count);
    for (size_t i = 0; i < tally->metric_parser_count; i++)
        metrics[i] = id_map_find(accepted, text_id(text_of(tally->parsers[i].name)));
    for (size_t i = 0; i < tally->set_count; i++) {
        const struct metric_set *own = &tally->sets[i];
        struct merged_set *set = ARENA_PUSH(&merger->scratch, merger->sets, merger->set_count);
        set->metrics = ARENA_NEW(&merger->scratch, uint32_t, own->count);
        for (; set->count < own->count; set->count++)
            set->metrics[set->count] = metrics[own->parsers[set->count]];
    }
}

static void merge_metrics(struct merger *merger, struct dataset *data, const struct tally *tallies) {
    struct summary *summary = merger->summary;
    struct tally all = {0};
    for (const struct tally *tally = tallies; tally < tallies + MOST_WORKERS; tally++) {
        for (size_t i = 0; i < tally->metric_parser_count; i++) {
            size_t position = tally_parser(&all, tally->parsers[i].name, tally->parsers[i].first);
            metric_parser_merge(&all.arena, &all.parsers[position], &tally->parsers[i]);
        }
    }
    if (all.metric_parser_count)
        qsort(all.parsers, all.metric_parser_count, sizeof *all.parsers, compare_parsers);
    struct id_map accepted = {.arena = &all.arena};
    for (size_t i = 0; i < all.metric_parser_count; i++) {
        const struct metric_parser *parser = &all.parsers[i];
        if (!metric_parser_accept(data, parser)) continue;
        id_map_add(&accepted, text_id(text_of(parser->name)));
        *ARENA_PUSH(merger->arena, summary->metrics, summary->metric_count) = (struct summary_metric){
            .name = arena_strdup(merger->arena, parser->name),
            .unit = arena_strdup(merger->arena, parser->units.units[0] ? parser->units.units[0] : ""),
            .unit_column = -1,
            .is_monitored = !parser->is_asked_for && strings_find(tallies->monitored, parser->name) >= 0};
    }
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        merger->first_sets[i] = (uint32_t)merger->set_count;
        add_sets(merger, &tallies[i], &accepted);
    }
    arena_free(&all.arena);
}

/* A column that is only called "unit" may be about any metric, so none is converted while one is in doubt. */
static bool give_unit_column(struct summary *summary, size_t column) {
    const char *name = summary->columns[column].name;
    for (size_t i = 0; unit_column_is_bare(name) && i < summary->metric_count; i++)
        if (!summary->metrics[i].is_monitored && !unit_column_belongs(name, summary->metrics[i].name))
            return false;
    for (size_t i = 0; i < summary->metric_count; i++) {
        struct summary_metric *metric = &summary->metrics[i];
        if (metric->unit_column < 0 && !*metric->unit && unit_column_belongs(name, metric->name))
            metric->unit_column = (long)column;
    }
    return true;
}

/* `positions` are the members' levels of that column, a row of columns apart. */
static void convert_units(struct merger *merger, size_t column, struct levels *units, uint32_t *positions) {
    struct summary *summary = merger->summary;
    const struct conversion *conversions = units_unify(merger->arena, &merger->scratch, units);
    for (size_t i = 0; i < merger->member_count; i++) {
        const struct member *member = &merger->members[i];
        struct conversion conversion = conversions[positions[i * summary->column_count]];
        positions[i * summary->column_count] = conversion.level;
        const struct merged_set *set = &merger->sets[member->set];
        for (size_t j = 0; conversion.factor != 1 && j < set->count; j++) {
            uint32_t metric = set->metrics[j];
            if (metric != NO_POSITION && summary->metrics[metric].unit_column == (long)column)
                values_multiply(&member->values[j], conversion.factor);
        }
    }
}

static bool tells_groups_apart(struct merger *merger, struct ranking ranking, size_t column) {
    size_t *level_counts = ARENA_NEW(&merger->scratch, size_t, ranking.width);
    uint32_t *numbers = ARENA_NEW(&merger->scratch, uint32_t, ranking.count);
    size_t with = ranking_number(ranking, numbers);
    for (size_t i = 0; i < ranking.width; i++) level_counts[i] = i == column ? 0 : ranking.level_counts[i];
    ranking.level_counts = level_counts;
    return ranking_number(ranking, numbers) < with;
}

static void name_unit(struct summary *summary, size_t column) {
    struct strings units = summary->columns[column].levels;
    for (size_t i = 0; i < summary->metric_count && units.count == 1; i++)
        if (summary->metrics[i].unit_column == (long)column) summary->metrics[i].unit = units.items[0];
}

/* One tally's groups become members. Their values are positions among that tally's own levels at first. */
struct listing {
    struct arena arena;
    struct levels *levels;
    size_t first, end; /* its members */
    struct thread_gap gap;
};

struct lister {
    struct merger *merger;
    struct tally *tallies;
    struct listing listings[MOST_WORKERS];
    uint32_t *positions;
    atomic_size_t next;
};

/* Groups share the text of their usual tags, which spares most look-ups. */
struct last_cell {
    const char *data;
    uint32_t position;
};

static void list_tally(struct lister *lister, size_t thread) {
    struct tally *tally = &lister->tallies[thread];
    struct listing *listing = &lister->listings[thread];
    size_t width = lister->merger->summary->column_count;
    struct text *cells = ARENA_NEW(&listing->arena, struct text, width);
    struct last_cell *last_cells = ARENA_NEW(&listing->arena, struct last_cell, width);
    listing->levels = ARENA_NEW(&listing->arena, struct levels, width);
    for (size_t column = 0; column < width; column++) listing->levels[column].ids.arena = &listing->arena;
    groups_seal(&tally->groups);
    for (size_t member = listing->first; member < listing->end; member++) {
        const struct group *group = tally->groups.list[member - listing->first];
        lister->merger->members[member] =
            (struct member){.values = group->values,
                            .first_part = group->first_part,
                            .set = lister->merger->first_sets[thread] + group->metric_set};
        group_cells(&tally->groups, group, cells);
        uint32_t *positions = lister->positions + member * width;
        for (size_t column = 0; column < width; column++) {
            struct last_cell *last = &last_cells[column];
            if (cells[column].data != last->data)
                last->position = levels_add(&listing->arena, &listing->levels[column], cells[column]);
            last->data = cells[column].data;
            positions[column] = last->position;
        }
    }
    groups_release(&tally->groups);
}

static void list_tallies(void *context, size_t worker) {
    (void)worker;
    struct lister *lister = context;
    for (size_t thread; (thread = lister->next++) < MOST_WORKERS;)
        if (lister->tallies[thread].groups.count) list_tally(lister, thread);
}

static void join_levels(struct merger *merger, struct listing *listing, struct levels *levels,
                        uint32_t *positions) {
    size_t width = merger->summary->column_count;
    for (size_t column = 0; listing->levels && column < width; column++) {
        struct strings own = listing->levels[column].values;
        uint32_t *joined = ARENA_NEW(&listing->arena, uint32_t, own.count);
        bool has_moved = false;
        for (size_t i = 0; i < own.count; i++) {
            joined[i] = levels_add(merger->arena, &levels[column], text_of(own.items[i]));
            has_moved |= joined[i] != i;
        }
        for (size_t i = listing->first * width + column; has_moved && i < listing->end * width; i += width)
            positions[i] = joined[positions[i]];
    }
    arena_free(&listing->arena);
}

/* Lists the members, and gives each one's values as positions among their columns' levels. */
static uint32_t *list_members(struct merger *merger, struct tally *tallies, struct levels *levels) {
    enum { MEMBERS_WORTH_A_THREAD = 4096 };
    struct lister lister = {.merger = merger, .tallies = tallies};
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        lister.listings[i].first = merger->member_count;
        merger->member_count += tallies[i].groups.count;
        lister.listings[i].end = merger->member_count;
    }
    merger->members = ARENA_NEW(&merger->scratch, struct member, merger->member_count);
    lister.positions = merger->summary->levels =
        ARENA_NEW(merger->arena, uint32_t, merger->member_count * merger->summary->column_count);
    workers_run(workers_count(merger->data->options.threads, merger->member_count / MEMBERS_WORTH_A_THREAD),
                list_tallies, NULL, &lister);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        join_levels(merger, &lister.listings[i], levels, lister.positions);
    return lister.positions;
}

/* Leaves out the columns that have one level, as most tags do, and puts each level's rank in its place. */
static struct ranking narrow_ranking(struct merger *merger, struct ranking all,
                                     const uint32_t *const *ranks) {
    size_t *varying = merger->varying = ARENA_NEW(&merger->scratch, size_t, all.width), width = 0;
    size_t *level_counts = ARENA_NEW(&merger->scratch, size_t, all.width);
    for (size_t column = 0; column < all.width; column++) {
        if (all.level_counts[column] < 2) continue;
        level_counts[width] = all.level_counts[column];
        varying[width++] = column;
    }
    uint32_t *positions = ARENA_NEW(&merger->scratch, uint32_t, all.count * width);
    for (size_t member = 0; member < all.count; member++)
        for (size_t i = 0; i < width; i++)
            positions[member * width + i] = ranks[varying[i]][all.positions[member * all.width + varying[i]]];
    return (struct ranking){
        .positions = positions, .count = all.count, .width = width, .level_counts = level_counts};
}

static struct ranking rank_members(struct merger *merger, struct tally *tallies) {
    struct summary *summary = merger->summary;
    struct arena *scratch = &merger->scratch;
    size_t width = summary->column_count, *level_counts = ARENA_NEW(scratch, size_t, width);
    struct levels *levels = ARENA_NEW(scratch, struct levels, width);
    for (size_t column = 0; column < width; column++) levels[column].ids.arena = scratch;
    const uint32_t **ranks = ARENA_NEW(scratch, const uint32_t *, width);
    uint32_t *positions = list_members(merger, tallies, levels);
    struct ranking ranking = {
        .positions = positions, .count = merger->member_count, .width = width, .level_counts = level_counts};
    for (size_t column = 0; column < width; column++) level_counts[column] = levels[column].values.count;
    for (size_t column = 0; column < width; column++) {
        struct summary_column *own = &summary->columns[column];
        own->is_implied &= levels[column].values.count == 1;
        own->is_unit = own->is_unit && give_unit_column(summary, column);
        if (own->is_unit && level_counts[column] > 1 &&
            (merger->shares_units || tells_groups_apart(merger, ranking, column)))
            convert_units(merger, column, &levels[column], positions + column);
        ranks[column] = levels_sort(scratch, &levels[column]);
        own->levels = levels[column].values;
        level_counts[column] = own->levels.count;
        if (own->is_unit) name_unit(summary, column);
    }
    return narrow_ranking(merger, ranking, ranks);
}

static int compare_numbers(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Chains the members' lists of each metric, and returns how many metrics they have. */
static size_t chain_values(struct merger *merger, const uint32_t *members, size_t member_count) {
    size_t count = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < member_count; i++) {
        const struct member *member = &merger->members[members[i]];
        const struct merged_set *set = &merger->sets[member->set];
        for (size_t j = 0; j < set->count; j++) {
            uint32_t metric = set->metrics[j];
            if (metric == NO_POSITION) continue;
            if (!merger->metric_values[metric]) {
                is_sorted &= !count || merger->group_metrics[count - 1] < metric;
                merger->group_metrics[count++] = metric;
            } else {
                member->values[j].more = merger->metric_values[metric];
            }
            merger->metric_values[metric] = &member->values[j];
        }
    }
    if (!is_sorted) qsort(merger->group_metrics, count, sizeof *merger->group_metrics, compare_numbers);
    return count;
}

static void add_group(struct merger *merger, struct ranking ranking, const uint32_t *members, size_t count) {
    struct summary *summary = merger->summary;
    size_t group = summary->group_count++, first_part = SIZE_MAX, position = 0;
    for (size_t i = 0; i < ranking.width; i++)
        summary->levels[group * summary->column_count + merger->varying[i]] =
            ranking.positions[*members * ranking.width + i];
    for (size_t i = 0; i < count; i++)
        if (merger->members[members[i]].first_part < first_part)
            first_part = merger->members[members[i]].first_part;
    if (first_part < merger->data->point_count)
        summary->series[group] = dataset_locate(merger->data, first_part, &position);
    size_t metric_count = chain_values(merger, members, count);
    for (size_t i = 0; i < metric_count; i++) {
        uint32_t metric = merger->group_metrics[i];
        merger->sources[summary->row_count++] = (struct row_source){.values = merger->metric_values[metric],
                                                                    .group = (uint32_t)group,
                                                                    .metric = metric,
                                                                    .first_point = (uint32_t)position};
        merger->metric_values[metric] = NULL;
    }
}

/* Room for the most that there can be. What is not used is never touched, and costs nothing. */
static void make_room(struct merger *merger) {
    struct summary *summary = merger->summary;
    size_t most_rows = 0;
    for (size_t i = 0; i < merger->member_count; i++) most_rows += merger->sets[merger->members[i].set].count;
    summary->series = ARENA_NEW(merger->arena, const struct chosen_series *, merger->member_count);
    merger->sources = ARENA_NEW(merger->of_tallies, struct row_source, most_rows);
    merger->metric_values = ARENA_NEW(&merger->scratch, const struct values *, summary->metric_count);
    merger->group_metrics = ARENA_NEW(&merger->scratch, uint32_t, summary->metric_count);
}

/* In sorted order the members lie all over memory, so those of later groups are fetched meanwhile. */
static void prefetch_member(const struct merger *merger, struct ranking ranking, const uint32_t *order,
                            size_t place) {
    enum { AHEAD = 16 };
    if (place + AHEAD >= merger->member_count) return;
    __builtin_prefetch(&merger->members[order[place + AHEAD]]);
    __builtin_prefetch(&ranking.positions[order[place + AHEAD] * ranking.width]);
}

static void form_groups(struct merger *merger, struct ranking ranking) {
    const uint32_t *order = ranking_sort(&merger->scratch, ranking);
    make_room(merger);
    for (size_t first = 0, end; first < ranking.count; first = end) {
        end = first;
        do prefetch_member(merger, ranking, order, end++);
        while (end < ranking.count && ranking_ties(ranking, order[first], order[end]));
        add_group(merger, ranking, order + first, end - first);
    }
}

static struct summary_column describe_column(const struct dataset *data,
                                             const struct summary_request *request, const char *name) {
    long tag = tags_find(&data->tags, name);
    struct summary_column column = {.name = name,
                                    .role = dataset_role(data, name),
                                    .is_derived = tag >= 0 && data->tags.columns[tag].is_derived};
    column.is_unit =
        (column.role == ROLE_RESULT || column.role == ROLE_KEY) && is_a_unit_column(name, data->results);
    column.is_implied = column.is_unit && column.role == ROLE_RESULT && strings_find(request->by, name) < 0;
    return column;
}

struct row_source *merge_tallies(struct arena *arena, struct dataset *data,
                                 const struct summary_request *request, struct tally *tallies,
                                 struct summary *summary) {
    struct strings by = tallies[0].groups.by;
    *summary = (struct summary){.columns = ARENA_NEW(arena, struct summary_column, by.count),
                                .column_count = by.count,
                                .work = data->options.work,
                                .threshold = DEFAULT_THRESHOLD};
    for (size_t i = 0; i < by.count; i++) summary->columns[i] = describe_column(data, request, by.items[i]);
    struct merger merger = {.arena = arena,
                            .of_tallies = &tallies->arena,
                            .data = data,
                            .summary = summary,
                            .shares_units = request->shares_units || request->keeps_samples};
    merge_metrics(&merger, data, tallies);
    form_groups(&merger, rank_members(&merger, tallies));
    arena_free(&merger.scratch);
    return merger.sources;
}
