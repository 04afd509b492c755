#include "aggregate/stats/outliers.h"

#include "aggregate/scan/walk.h"
#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"
#include "aggregate/stats/row_statistics.h"
#include "common/stats/median.h"
#include "common/stats/student.h"

#include <math.h>
#include <stdlib.h>

/* The chance of blaming any good row of a whole table. */
#define FALSE_ALARMS 0.02

static bool names_hardware(const char *column) {
    return strings_find(STRINGS("host", "node_list", "gpu_uuid", "on_node", "on_gpu"), column) >= 0;
}

static bool is_recorded(const struct dataset *data, enum field field) {
    if (!data->inputs.store_count) return strings_find(data->results, field_names[field]) >= 0;
    return data->tags.places[field] < data->tags.count &&
           same(data->tags.columns[data->tags.places[field]].name, field_names[field]);
}

void outliers_request(struct dataset *data, const char *column, struct summary_request *request) {
    struct arena *arena = data->arena;
    request->keeps_samples = true;
    /* A card's place on its node is the same on every node. */
    if (same(column, "on_gpu")) strings_add(arena, &request->also_by, "on_node");
    strings_add(arena, &request->also_by, column);
    if (!names_hardware(column)) return;
    strings_add_all(arena, &request->not_by, STRINGS("on_node", "on_gpu", "host"));
    /* This finds the columns of plain files, and can fail only where it judges points. */
    if (!data->inputs.store_count) walk_survey(data, 1, false, &(struct error){0});
    if (same(column, "gpu_uuid") && is_recorded(data, FIELD_HOST))
        strings_add(arena, &request->also_by, "host");
    static const enum field kinds[] = {FIELD_CPU, FIELD_GPU, FIELD_GPU_MEMORY};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_recorded(data, kinds[i])) strings_add(arena, &request->also_by, field_names[kinds[i]]);
}

/* A set's medians, as logarithms if they all have one. */
struct crowd {
    bool has_logarithms;
    double typical, centre, variance;
    size_t freedom;
};

static double place_in(const struct crowd *crowd, double median) {
    return crowd->has_logarithms ? log(median) : median;
}

static struct crowd measure_crowd(const struct summary *summary, struct row_set set, double *work) {
    struct crowd crowd = {.has_logarithms = true};
    for (size_t i = 0; i < set.count; i++) {
        work[i] = summary->rows[set.rows[i]].statistics.median;
        crowd.has_logarithms &= work[i] > 0;
    }
    crowd.typical = median_of(work, set.count);
    crowd.centre = place_in(&crowd, crowd.typical);
    for (size_t i = 0; i < set.count; i++) work[i] = fabs(place_in(&crowd, work[i]) - crowd.centre);
    /* For normal noise, the median distance times 1.4826 is the standard deviation, less a little for few
     * values, and it is known as well as 37% of the values would give it. */
    double count = (double)set.count, deviation = 1.4826 * median_of(work, set.count) * count / (count - 0.8);
    crowd.variance = deviation * deviation;
    crowd.freedom = (size_t)fmax(0.37 * count, 4);
    return crowd;
}

struct finder {
    struct arena *arena;
    const struct summary *summary;
    bool judges_hardware;
    struct outliers found;
};

static void add_outlier(struct finder *finder, size_t row, double typical, size_t fellows) {
    double median = finder->summary->rows[row].statistics.median;
    *ARENA_PUSH(finder->arena, finder->found.items, finder->found.count) = (struct outlier){
        .row = row, .typical = typical, .ratio = typical != 0 ? median / typical : NAN, .fellows = fellows};
}

static void judge_crowd(struct finder *finder, struct row_set set, struct crowd crowd) {
    const struct summary *summary = finder->summary;
    double limit =
        student_critical(FALSE_ALARMS / (double)finder->found.judged, crowd.freedom) * sqrt(crowd.variance);
    for (size_t i = 0; i < set.count; i++) {
        const struct summary_row *row = &summary->rows[set.rows[i]];
        bool higher_is_better = row_direction(summary, row) == DIRECTION_HIGHER;
        if (change_of_medians(crowd.typical, row->statistics.median, higher_is_better, summary->threshold) ==
                CHANGE_WORSE &&
            fabs(place_in(&crowd, row->statistics.median) - crowd.centre) > limit)
            add_outlier(finder, set.rows[i], crowd.typical, set.count - 1);
    }
}

static void judge_crowds(struct finder *finder, struct row_sets sets) {
    struct crowd *crowds = ARENA_NEW(finder->arena, struct crowd, sets.count);
    double *work = ARENA_NEW(finder->arena, double, finder->summary->row_count);
    for (size_t i = 0; i < sets.count; i++) {
        crowds[i] = measure_crowd(finder->summary, sets.items[i], work);
        finder->found.judged += sets.items[i].count;
    }
    size_t count = 0;
    for (size_t i = 0; i < sets.count; i++)
        if (crowds[i].has_logarithms) work[count++] = crowds[i].variance;
    double typical = median_of(work, count);
    for (size_t i = 0; i < sets.count; i++) {
        if (crowds[i].has_logarithms)
            crowds[i].variance = variance_with_floor(crowds[i].variance, crowds[i].freedom, typical);
        judge_crowd(finder, sets.items[i], crowds[i]);
    }
}

/* Repeats in one job count as one because they share a node. Where the node is what is judged, they all
 * count.
 */
static const struct sample *with_every_repeat(struct arena *arena, const struct sample *sample) {
    if (sample->independent.count >= FEWEST_REPEATS) return sample;
    struct sample *copy = ARENA_NEW(arena, struct sample, 1);
    *copy = *sample;
    copy->independent = sample->all;
    copy->jobs = NULL;
    return copy;
}

/* Two are no crowd, so their repeats must tell. */
static void judge_pairs(struct finder *finder, struct row_sets sets) {
    const struct summary *summary = finder->summary;
    struct difference *differences = ARENA_NEW(finder->arena, struct difference, sets.count);
    for (size_t i = 0; i < sets.count; i++)
        differences[i] = rows_difference(summary, &summary->rows[sets.items[i].rows[0]],
                                         &summary->rows[sets.items[i].rows[1]]);
    for (size_t i = 0; finder->judges_hardware && i < sets.count; i++) {
        differences[i].old = with_every_repeat(finder->arena, differences[i].old);
        differences[i].new = with_every_repeat(finder->arena, differences[i].new);
    }
    differences_judge(differences, sets.count, summary->threshold);
    for (size_t i = 0; i < sets.count; i++) {
        const struct difference *difference = &differences[i];
        *(difference->has_too_few ? &finder->found.unjudged : &finder->found.judged) += 2;
        if (difference->verdict == CHANGE_WORSE)
            add_outlier(finder, sets.items[i].rows[1], difference->old->median, 1);
        if (difference->verdict == CHANGE_BETTER)
            add_outlier(finder, sets.items[i].rows[0], difference->new->median, 1);
    }
}

static int compare_outliers(const void *a, const void *b) {
    const struct outlier *left = a, *right = b;
    return (left->row > right->row) - (left->row < right->row);
}

/* Workstations that share a store each have a setup of their own. */
static struct strings varying_with(struct arena *arena, const struct summary *summary, const char *column) {
    struct strings varying = {0};
    strings_add(arena, &varying, column);
    if (!names_hardware(column)) return varying;
    strings_add_all(arena, &varying, STRINGS("host", "on_node", "node_list", "gpu_uuid"));
    const struct chosen_series *series = summary->group_count ? summary->series[0] : NULL;
    if (series && series->first_plan->flags.per_host) strings_add(arena, &varying, "setup");
    return varying;
}

struct outliers outliers_find(struct arena *arena, struct dataset *data, const struct summary *summary,
                              const char *column) {
    struct finder finder = {.arena = arena, .summary = summary, .judges_hardware = names_hardware(column)};
    struct families families = families_find(
        arena, summary, (struct family_request){.varying = varying_with(arena, summary, column)});
    struct row_sets sets = families_rows(arena, summary, &families), crowds = {0}, pairs = {0};
    for (struct row_set *set = sets.items; set != sets.items + sets.count; set++) {
        row_set_keep_judged(summary, set);
        if (!set->count || !row_direction(summary, &summary->rows[set->rows[0]])) continue;
        if (set->count > 2)
            *ARENA_PUSH(arena, crowds.items, crowds.count) = *set;
        else if (set->count == 2 && summary->rows[set->rows[0]].sample)
            *ARENA_PUSH(arena, pairs.items, pairs.count) = *set;
        else
            finder.found.unjudged += set->count;
    }
    judge_crowds(&finder, crowds);
    judge_pairs(&finder, pairs);
    if (finder.found.count)
        qsort(finder.found.items, finder.found.count, sizeof *finder.found.items, compare_outliers);
    if (finder.found.unjudged)
        dataset_remark(
            data,
            "%zu row%s could not be judged: that takes 3 like values of %s, or 2 with %d repeats each%s",
            finder.found.unjudged, plural(finder.found.unjudged), column, FEWEST_REPEATS,
            !finder.judges_hardware && dataset_pools_jobs(data)
                ? ", where those in one scheduler job count as one"
                : "");
    return finder.found;
}
