#include "aggregate/stats/merge.h"

#include "aggregate/stats/levels.h"
#include "common/base/workers.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A group as one thread has it. */
struct member {
    const struct values *values;
    size_t first_part;
    uint32_t value_count, thread;
};

struct merger {
    struct arena *arena, scratch, sorting;
    struct summary *summary;
    uint32_t *parsers[MOST_WORKERS]; /* each thread's number for each of the summary's metrics */
    struct member *members;          /* sorted, so that those of one group are neighbours */
    uint32_t *first_members;         /* for each group, and one more */
    size_t member_count, rows_at_a_time;
    atomic_size_t next_row;
};

static int compare_parsers(const void *a, const void *b) {
    const struct metric_parser *left = a, *right = b;
    int order = place_compare(left->first, right->first);
    return order ? order : strcmp(left->name, right->name);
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
    for (size_t i = 0; i < all.metric_parser_count; i++) {
        const struct metric_parser *parser = &all.parsers[i];
        if (!metric_parser_accept(data, parser)) continue;
        *ARENA_PUSH(merger->arena, summary->metrics, summary->metric_count) = (struct summary_metric){
            .name = arena_strdup(merger->arena, parser->name),
            .unit = arena_strdup(merger->arena, parser->units.units[0] ? parser->units.units[0] : "")};
    }
    arena_free(&all.arena);
    for (size_t i = 0; i < MOST_WORKERS && summary->metric_count; i++) {
        if (!tallies[i].groups.count) continue;
        merger->parsers[i] = ARENA_NEW(&merger->scratch, uint32_t, summary->metric_count);
        for (size_t j = 0; j < summary->metric_count; j++)
            merger->parsers[i][j] =
                id_map_find(&tallies[i].metric_parser_ids, text_id(text_of(summary->metrics[j].name)));
    }
}

/* Lists the members, and gives each one's values as ranks within their columns. */
static struct ranking rank_members(struct merger *merger, struct tally *tallies) {
    struct summary *summary = merger->summary;
    struct arena *scratch = &merger->sorting;
    size_t width = summary->column_count, count = 0;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        groups_seal(&tallies[i].groups), merger->member_count += tallies[i].groups.count;
    merger->members = ARENA_NEW(scratch, struct member, merger->member_count);
    uint32_t *positions = ARENA_NEW(scratch, uint32_t, merger->member_count * width);
    struct levels *levels = ARENA_NEW(scratch, struct levels, width);
    struct text *cells = ARENA_NEW(scratch, struct text, width);
    for (size_t column = 0; column < width; column++) levels[column].ids.arena = scratch;
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        for (size_t j = 0; j < tallies[i].groups.count; j++, count++) {
            const struct group *group = tallies[i].groups.list[j];
            merger->members[count] =
                (struct member){group->values, group->first_part, group->value_count, (uint32_t)i};
            group_cells(group, width, cells);
            for (size_t column = 0; column < width; column++)
                positions[count * width + column] = levels_add(merger->arena, &levels[column], cells[column]);
        }
        groups_release(&tallies[i].groups);
    }
    size_t *level_counts = ARENA_NEW(scratch, size_t, width);
    for (size_t column = 0; column < width; column++) {
        const uint32_t *ranks = levels_sort(scratch, &levels[column]);
        summary->columns[column].levels = levels[column].values;
        if ((level_counts[column] = levels[column].values.count) < 2) continue;
        for (size_t i = column; i < count * width; i += width) positions[i] = ranks[positions[i]];
    }
    return (struct ranking){positions, count, width, level_counts};
}

static void form_groups(struct merger *merger, const struct dataset *data, struct ranking ranking) {
    struct summary *summary = merger->summary;
    const uint32_t *order = ranking_sort(&merger->sorting, ranking);
    const struct member *unsorted = merger->members;
    merger->members = ARENA_NEW(&merger->scratch, struct member, ranking.count);
    merger->first_members = ARENA_NEW(&merger->scratch, uint32_t, ranking.count + 1);
    summary->levels = ARENA_NEW(merger->arena, uint32_t, ranking.count * ranking.width);
    summary->series = ARENA_NEW(merger->arena, const struct chosen_series *, ranking.count);
    for (size_t i = 0, first_part = 0, position; i < ranking.count; i++) {
        merger->members[i] = unsorted[order[i]];
        if (i == 0 || !ranking_ties(ranking, order[i - 1], order[i])) {
            memcpy(summary->levels + summary->group_count * ranking.width,
                   ranking.positions + order[i] * ranking.width, ranking.width * sizeof(uint32_t));
            merger->first_members[summary->group_count++] = (uint32_t)i, first_part = data->point_count;
        }
        if (first_part && merger->members[i].first_part < first_part)
            summary->series[summary->group_count - 1] =
                dataset_locate(data, first_part = merger->members[i].first_part, &position);
    }
    merger->first_members[summary->group_count] = (uint32_t)ranking.count;
}

static const struct values *values_of(const struct merger *merger, size_t position, size_t metric) {
    const struct member *member = &merger->members[position];
    uint32_t parser = merger->parsers[member->thread][metric];
    return parser < member->value_count && member->values[parser].is_measured ? &member->values[parser]
                                                                              : NULL;
}

static void list_rows(struct merger *merger) {
    struct summary *summary = merger->summary;
    for (size_t group = 0; group < summary->group_count; group++) {
        for (size_t metric = 0; metric < summary->metric_count; metric++) {
            size_t member = merger->first_members[group], end = merger->first_members[group + 1];
            while (member < end && !values_of(merger, member, metric)) member++;
            if (member < end)
                *ARENA_PUSH(merger->arena, summary->rows, summary->row_count) =
                    (struct summary_row){.group = (uint32_t)group, .metric = (uint32_t)metric};
        }
    }
}

static void compute_rows(void *context, size_t worker) {
    (void)worker;
    struct merger *merger = context;
    const struct summary *summary = merger->summary;
    struct arena scratch = {0};
    struct buffer all = {.arena = &scratch};
    for (size_t first;
         (first = atomic_fetch_add(&merger->next_row, merger->rows_at_a_time)) < summary->row_count;) {
        for (size_t i = first; i < first + merger->rows_at_a_time && i < summary->row_count; i++) {
            struct summary_row *row = &summary->rows[i];
            all.length = 0;
            for (size_t member = merger->first_members[row->group];
                 member < merger->first_members[row->group + 1]; member++) {
                const struct values *values = values_of(merger, member, row->metric);
                if (values) values_gather(values, &all);
            }
            row->statistics = statistics_of((double *)(void *)all.data, all.length / sizeof(double));
        }
    }
    arena_free(&scratch);
}

void merge_tallies(struct arena *arena, struct dataset *data, struct tally *tallies,
                   struct summary *summary) {
    struct strings by = tallies[0].groups.by;
    *summary = (struct summary){.columns = ARENA_NEW(arena, struct summary_column, by.count),
                                .column_count = by.count,
                                .work = data->options.work};
    for (size_t i = 0; i < by.count; i++)
        summary->columns[i] =
            (struct summary_column){.name = by.items[i], .role = dataset_role(data, by.items[i])};
    struct merger merger = {.arena = arena, .summary = summary};
    merge_metrics(&merger, data, tallies);
    form_groups(&merger, data, rank_members(&merger, tallies));
    arena_free(&merger.sorting);
    list_rows(&merger);
    merger.rows_at_a_time = summary->row_count / 256 + 1;
    workers_run(workers_count(data->options.threads, summary->row_count), compute_rows, NULL, &merger);
    arena_free(&merger.scratch);
}
