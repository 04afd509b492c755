#include "aggregate/stats/best.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"

struct contest {
    const struct summary *summary;
    enum standing *standings;
    struct difference *differences; /* room for a set's */
    size_t unjudged;                /* rows that were placed by their median alone */
    size_t repeats_needed;          /* the most that a tie needs to be settled */
};

/* Of the rows with at least `fewest` values; NULL if there is none. */
static const struct summary_row *best_median(const struct summary *summary, struct row_set set,
                                             size_t fewest) {
    const struct summary_row *best = NULL;
    bool higher_is_better = row_direction(summary, &summary->rows[set.rows[0]]) == DIRECTION_HIGHER;
    for (size_t i = 0; i < set.count; i++) {
        const struct summary_row *row = &summary->rows[set.rows[i]];
        if (row->statistics.count < fewest) continue;
        if (!best || change_of_medians(best->statistics.median, row->statistics.median, higher_is_better,
                                       0) == CHANGE_BETTER)
            best = row;
    }
    return best;
}

/* One lucky run does not win against a row that has been repeated, unless it is clearly better. */
static const struct summary_row *choose_best(const struct summary *summary, struct row_set set) {
    const struct summary_row *best = best_median(summary, set, 1),
                             *repeated = best_median(summary, set, FEWEST_REPEATS);
    if (!repeated || repeated == best || !best->sample) return best;
    struct difference difference = rows_difference(summary, repeated, best);
    differences_judge(&difference, 1, summary->threshold);
    return difference.verdict == CHANGE_BETTER ? best : repeated;
}

static void rank_set(struct contest *contest, struct row_set set) {
    const struct summary *summary = contest->summary;
    const struct summary_row *best = choose_best(summary, set);
    contest->standings[best - summary->rows] = STANDING_BEST;
    if (!best->sample) return;
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        if (&summary->rows[set.rows[i]] == best) continue;
        set.rows[count] = set.rows[i];
        contest->differences[count++] = rows_difference(summary, best, &summary->rows[set.rows[i]]);
    }
    differences_judge(contest->differences, count, summary->threshold);
    for (size_t i = 0; i < count; i++) {
        const struct difference *difference = &contest->differences[i];
        bool is_behind = difference->has_too_few ? difference->of_medians == CHANGE_WORSE
                                                 : difference->is_told_apart &&
                                                       (difference->new->median < difference->old->median) ==
                                                           difference->higher_is_better;
        contest->unjudged += difference->has_too_few;
        if (!is_behind && difference->repeats_needed > contest->repeats_needed)
            contest->repeats_needed = difference->repeats_needed;
        if (!is_behind) contest->standings[set.rows[i]] = STANDING_TIED;
    }
}

enum standing *best_find(struct arena *arena, struct dataset *data, const struct summary *summary,
                         struct strings columns, struct error *err) {
    if (directions_check(summary, "--best", err) < 0) return NULL;
    struct families families =
        families_find(arena, summary, (struct family_request){.varying = columns, .with_followers = true});
    struct row_sets sets = families_rows(arena, summary, &families);
    struct contest contest = {.summary = summary,
                              .standings = ARENA_NEW(arena, enum standing, summary->row_count),
                              .differences = ARENA_NEW(arena, struct difference, summary->row_count)};
    size_t largest = 0;
    for (size_t i = 0; i < sets.count; i++) {
        row_set_keep_judged(summary, &sets.items[i]);
        if (sets.items[i].count) rank_set(&contest, sets.items[i]);
        if (sets.items[i].count > largest) largest = sets.items[i].count;
    }
    const char *names = strings_join(arena, columns, ", ");
    if (families.followers.count)
        dataset_remark(data, "rows compete whatever their %s, which change with %s",
                       strings_join(arena, families.followers, ", "), names);
    if (largest == 1)
        dataset_remark(data, "no two rows differ only in %s; name each column to choose among, or use --by",
                       names);
    if (contest.unjudged)
        dataset_remark(data,
                       "with fewer than %d repeats the noise is not known, so medians within %g%% of the "
                       "best count as tied",
                       FEWEST_REPEATS, 100 * summary->threshold);
    if (contest.repeats_needed > FEWEST_REPEATS)
        dataset_remark(data, "about %zu repeats would show whether the tied rows are within %g%% of the best",
                       contest.repeats_needed, 100 * summary->threshold);
    return contest.standings;
}
