/* The series is cut into short pieces, each time where two medians fit it best. Then the weakest cut is
 * taken back, again and again, until each one that is left passes the test. So a step is found also where a
 * later one undoes it. */
#include "common/stats/steps.h"

#include "common/stats/difference.h"
#include "common/stats/median.h"
#include "common/stats/student.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_LEVEL = 8 };

struct residual {
    double value;
    size_t position;
};

struct search {
    const double *values;
    double *y; /* their logarithms, if all have one */
    size_t count;
    double threshold, tail;
    size_t *cuts, cut_count; /* in order, from 0 to `count` */
    double *strengths;       /* for each cut but those two; above 1 passes */
    double *work, *costs;
    struct residual *residuals;
};

static double median_between(const struct search *search, const double *values, size_t from, size_t to) {
    memcpy(search->work, values + from, (to - from) * sizeof *values);
    return median_of(search->work, to - from);
}

/* Adds a value to `count` sorted ones. Returns by how much their distances from the median grow in sum. */
static double insert_sorted(double *sorted, size_t count, double value) {
    double growth = count ? fmax(0, fmax(sorted[(count - 1) / 2] - value, value - sorted[count / 2])) : 0;
    size_t place = 0;
    for (size_t end = count; place < end;) {
        size_t middle = (place + end) / 2;
        if (sorted[middle] <= value)
            place = middle + 1;
        else
            end = middle;
    }
    memmove(sorted + place + 1, sorted + place, (count - place) * sizeof *sorted);
    sorted[place] = value;
    return growth;
}

/* Of equally good cuts, the one nearest the middle, so that a flat series is cut in halves. */
static size_t best_cut(const struct search *search, size_t from, size_t to) {
    double cost = 0, least = INFINITY;
    for (size_t i = from; i < to; i++) {
        search->costs[i] = cost;
        cost += insert_sorted(search->work, i - from, search->y[i]);
    }
    size_t best = from + SHORTEST_LEVEL;
    cost = 0;
    for (size_t i = to - 1; i >= from + SHORTEST_LEVEL; i--) {
        cost += insert_sorted(search->work, to - 1 - i, search->y[i]);
        double total = cost + search->costs[i];
        if (to - i < SHORTEST_LEVEL || total > least || (total == least && 2 * i < from + to)) continue;
        least = total;
        best = i;
    }
    return best;
}

static void cut_into_pieces(struct search *search) {
    search->cuts[search->cut_count++] = 0;
    search->cuts[search->cut_count++] = search->count;
    for (size_t *cut = search->cuts; *cut != search->count;) {
        if (cut[1] - cut[0] < (size_t)2 * SHORTEST_LEVEL) {
            cut++;
            continue;
        }
        memmove(cut + 2, cut + 1, (size_t)(search->cuts + search->cut_count++ - (cut + 1)) * sizeof *cut);
        cut[1] = best_cut(search, cut[0], cut[2]);
    }
}

static int compare_residuals(const void *a, const void *b) {
    const struct residual *left = a, *right = b;
    return (left->value > right->value) - (left->value < right->value);
}

/* A machine that drifts makes neighbours alike, so they tell less than their number suggests. This is the
 * correlation of each residual's rank with the next one's. */
static double likeness_of_neighbours(const struct search *search, size_t count) {
    struct residual *residuals = search->residuals;
    double *ranks = search->work, squares = 0, products = 0;
    qsort(residuals, count, sizeof *residuals, compare_residuals);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && residuals[end].value == residuals[first].value) end++;
        for (size_t i = first; i < end; i++)
            ranks[residuals[i].position] = ((double)(first + end) - (double)count) / 2;
    }
    for (size_t i = 0; i < count; i++) squares += ranks[i] * ranks[i];
    for (size_t i = 1; i < count; i++) products += ranks[i - 1] * ranks[i];
    return squares > 0 ? fmin(fmax(products / squares, 0), 0.8) : 0;
}

/* A few outliers in a row are no level. */
static bool is_a_level(const double *y, size_t count, double own, double other) {
    for (size_t i = 0; count < SHORT_LEVEL && i < count; i++)
        if (fabs(y[i] - own) >= fabs(y[i] - other)) return false;
    return true;
}

static struct trimmed trimmed_between(const struct search *search, size_t from, size_t to) {
    memcpy(search->work, search->y + from, (to - from) * sizeof *search->y);
    return trimmed_of(search->work, to - from);
}

static struct step step_at(const struct search *search, size_t cut) {
    const size_t *cuts = search->cuts + cut;
    return (struct step){.position = cuts[0],
                         .before = median_between(search, search->values, cuts[-1], cuts[0]),
                         .after = median_between(search, search->values, cuts[0], cuts[1])};
}

static double strength_of(const struct search *search, size_t cut) {
    size_t from = search->cuts[cut - 1], at = search->cuts[cut], to = search->cuts[cut + 1];
    double before = median_between(search, search->y, from, at),
           after = median_between(search, search->y, at, to);
    for (size_t i = from; i < to; i++)
        search->residuals[i - from] =
            (struct residual){.value = search->y[i] - (i < at ? before : after), .position = i - from};
    double likeness = likeness_of_neighbours(search, to - from);
    struct trimmed left = trimmed_between(search, from, at), right = trimmed_between(search, at, to);
    size_t freedom = left.kept + right.kept - 2;
    double variance = (left.squares + right.squares) / (double)freedom *
                      (1 / (double)left.kept + 1 / (double)right.kept) * (1 + likeness) / (1 - likeness);
    double shift = fabs(right.mean - left.mean);
    double strength = shift > 0 ? shift / (student_critical(search->tail, freedom) * sqrt(variance)) : 0;

    struct step step = step_at(search, cut);
    bool is_a_step = change_of_medians(step.before, step.after, true, search->threshold) != CHANGE_SAME &&
                     is_a_level(search->y + from, at - from, before, after) &&
                     is_a_level(search->y + at, to - at, after, before);
    /* What is no step goes before any cut that only lacks the evidence so far. */
    return is_a_step ? strength : -1 / (1 + shift);
}

static void rate_cuts(struct search *search, size_t first, size_t last) {
    for (size_t cut = first ? first : 1; cut <= last && cut + 1 < search->cut_count; cut++)
        search->strengths[cut] = strength_of(search, cut);
}

static void take_back(struct search *search, size_t cut) {
    size_t later = --search->cut_count - cut;
    memmove(search->cuts + cut, search->cuts + cut + 1, later * sizeof *search->cuts);
    memmove(search->strengths + cut, search->strengths + cut + 1, later * sizeof *search->strengths);
    /* Its neighbours have more room now, and may have better places. */
    for (size_t i = cut > 1 ? cut - 1 : 1; i <= cut && i + 1 < search->cut_count; i++)
        search->cuts[i] = best_cut(search, search->cuts[i - 1], search->cuts[i + 1]);
    rate_cuts(search, cut > 2 ? cut - 2 : 1, cut + 1);
}

static void take_back_weak_cuts(struct search *search) {
    rate_cuts(search, 1, search->cut_count);
    while (search->cut_count > 2) {
        size_t weakest = 1;
        for (size_t cut = 2; cut + 1 < search->cut_count; cut++)
            if (search->strengths[cut] < search->strengths[weakest]) weakest = cut;
        if (search->strengths[weakest] > 1) return;
        take_back(search, weakest);
    }
}

struct steps steps_find(struct arena *arena, const double *values, size_t count, double threshold,
                        size_t series_count) {
    struct steps steps = {0};
    if (count < (size_t)2 * SHORTEST_LEVEL) return steps;
    struct arena scratch = {0};
    size_t places = count + 1 - (size_t)2 * SHORTEST_LEVEL;
    struct search search = {.values = values,
                            .y = ARENA_NEW(&scratch, double, count),
                            .count = count,
                            .threshold = threshold,
                            .tail = 0.025 / (double)(series_count * places),
                            .cuts = ARENA_NEW(&scratch, size_t, count),
                            .strengths = ARENA_NEW(&scratch, double, count),
                            .work = ARENA_NEW(&scratch, double, count),
                            .costs = ARENA_NEW(&scratch, double, count),
                            .residuals = ARENA_NEW(&scratch, struct residual, count)};
    bool has_logarithms = true;
    for (size_t i = 0; i < count; i++) has_logarithms &= values[i] > 0;
    for (size_t i = 0; i < count; i++) search.y[i] = has_logarithms ? log(values[i]) : values[i];
    cut_into_pieces(&search);
    take_back_weak_cuts(&search);
    for (size_t cut = 1; cut + 1 < search.cut_count; cut++)
        *ARENA_PUSH(arena, steps.items, steps.count) = step_at(&search, cut);
    arena_free(&scratch);
    return steps;
}
