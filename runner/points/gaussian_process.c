#include "runner/points/gaussian_process.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_OBSERVATIONS = 400,
    SHORTLIST = 2000,
    BLOCK = 8, /* candidates that are solved together, so that the loop is vectorised */
};
static const double decay = 0.15, noise = 0.01;

struct model {
    const struct space *space;
    uint64_t *steps;   /* room for one combination's */
    size_t count;      /* of the observations that it uses */
    double *places;    /* theirs, each an axis long */
    double *factor;    /* the lower Cholesky factor of their covariance, row by row */
    double *residuals; /* their scores less the mean, solved by that factor */
    double mean, variance, lowest_score;
};

struct candidate {
    uint64_t number;
    const double *place;
    double *weights; /* its covariance with each observation, solved by the factor, then with each choice */
    double expected; /* score */
    double unexplained; /* the share of the variance that is left */
    double gain;
};

static int compare_observations(const void *a, const void *b) {
    const struct observation *left = a, *right = b;
    if (left->cost != right->cost) return left->cost < right->cost ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

void observations_sort(struct observation *observations, size_t count) {
    if (count) qsort(observations, count, sizeof *observations, compare_observations);
}

size_t gaussian_process_room(size_t observation_count) {
    size_t count = observation_count < MOST_OBSERVATIONS ? observation_count : MOST_OBSERVATIONS;
    return 400000000 / (count * count / 2 + 100 * count + 1);
}

/* From 0 to 1 along each axis. */
static void find_place(const struct model *model, uint64_t number, double *place) {
    const struct space *space = model->space;
    space_steps(space, number, model->steps);
    for (size_t i = 0; i < space->axis_count; i++)
        place[i] = space->lengths[i] > 1 ? (double)model->steps[i] / (double)(space->lengths[i] - 1) : 0;
}

/* Any other value of a parameter is a step away, since values need not be in order, and a distant one is two.
 */
static double covariance(const struct model *model, const double *a, const double *b) {
    double distance = 0;
    for (size_t i = 0; i < model->space->axis_count; i++) distance += (a[i] != b[i]) + fabs(a[i] - b[i]);
    return exp(-decay * distance);
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

static double normal_below(double z) {
    return erfc(-z / M_SQRT2) / 2;
}

static double normal_quantile(double probability) {
    double low = -8, high = 8;
    for (int i = 0; i < 50; i++) {
        double middle = (low + high) / 2;
        *(normal_below(middle) < probability ? &low : &high) = middle;
    }
    return low;
}

/* Only ranks count, so that one very slow combination does not flatten the rest. Failures tie with the
 * slowest. */
static double *scores_of(struct arena *arena, const struct observation *observations, size_t count) {
    double *scores = ARENA_NEW(arena, double, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               (observations[end].cost == observations[first].cost || isinf(observations[end].cost)))
            end++;
        double score = normal_quantile((double)(first + end) / 2 / (double)count);
        for (size_t i = first; i < end; i++) scores[i] = score;
    }
    return scores;
}

static void solve(const struct model *model, double *vector) {
    for (size_t i = 0; i < model->count; i++) {
        const double *row = model->factor + i * model->count;
        vector[i] = (vector[i] - dot(row, vector, i)) / row[i];
    }
}

static void factorise(struct model *model) {
    size_t count = model->count, axes = model->space->axis_count;
    for (size_t i = 0; i < count; i++) {
        double *row = model->factor + i * count;
        for (size_t j = 0; j < i; j++) {
            const double *above = model->factor + j * count;
            row[j] =
                (covariance(model, model->places + i * axes, model->places + j * axes) - dot(row, above, j)) /
                above[j];
        }
        row[i] = sqrt(1 + noise - dot(row, row, i));
    }
}

/* Of many observations it takes the best, and the others evenly. */
static size_t observation_at(size_t position, size_t count) {
    enum { HALF = MOST_OBSERVATIONS / 2 };
    if (count <= MOST_OBSERVATIONS || position < HALF) return position;
    return HALF + (position - HALF) * (count - HALF) / HALF;
}

static struct model fit(struct arena *arena, const struct space *space,
                        const struct observation *observations, size_t observation_count) {
    size_t count = observation_count < MOST_OBSERVATIONS ? observation_count : MOST_OBSERVATIONS;
    struct model model = {.space = space,
                          .steps = ARENA_NEW(arena, uint64_t, space->axis_count),
                          .count = count,
                          .places = ARENA_NEW(arena, double, count * space->axis_count),
                          .factor = ARENA_NEW(arena, double, count *count),
                          .residuals = ARENA_NEW(arena, double, count)};
    const double *scores = scores_of(arena, observations, observation_count);
    double *ones = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        size_t taken = observation_at(i, observation_count);
        find_place(&model, observations[taken].number, model.places + i * space->axis_count);
        model.residuals[i] = scores[taken];
        ones[i] = 1;
    }
    factorise(&model);
    solve(&model, model.residuals);
    solve(&model, ones);
    model.lowest_score = scores[0];
    model.mean = dot(ones, model.residuals, count) / dot(ones, ones, count);
    for (size_t i = 0; i < count; i++) model.residuals[i] -= model.mean * ones[i];
    model.variance = dot(model.residuals, model.residuals, count) / (double)count;
    return model;
}

/* By how much it is expected to beat the best so far. */
static double gain_of(const struct model *model, const struct candidate *candidate) {
    double deviation = sqrt(fmax(model->variance, 1e-6) * fmax(candidate->unexplained, 1e-9));
    double z = (model->lowest_score - candidate->expected) / deviation;
    return deviation * (z * normal_below(z) + exp(-z * z / 2) / sqrt(2 * M_PI));
}

static void score_block(const struct model *model, struct candidate *block, size_t size) {
    double solved[MOST_OBSERVATIONS][BLOCK];
    for (size_t i = 0; i < model->count; i++) {
        const double *row = model->factor + i * model->count,
                     *place = model->places + i * model->space->axis_count;
        double sums[BLOCK] = {0};
        for (size_t k = 0; k < size; k++) sums[k] = covariance(model, block[k].place, place);
        for (size_t j = 0; j < i; j++)
            for (size_t k = 0; k < BLOCK; k++) sums[k] -= row[j] * solved[j][k];
        for (size_t k = 0; k < BLOCK; k++) solved[i][k] = sums[k] / row[i];
        for (size_t k = 0; k < size; k++) block[k].weights[i] = solved[i][k];
    }
    for (struct candidate *candidate = block; candidate < block + size; candidate++) {
        candidate->expected = model->mean + dot(candidate->weights, model->residuals, model->count);
        candidate->unexplained = 1 - dot(candidate->weights, candidate->weights, model->count);
        candidate->gain = gain_of(model, candidate);
    }
}

static int compare_gains(const void *a, const void *b) {
    const struct candidate *left = a, *right = b;
    if (left->gain != right->gain) return left->gain > right->gain ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

/* As if the choice had been measured and was as expected, so that a round does not try one spot 25 times. */
static void discount(const struct model *model, const struct candidate *choice, size_t known,
                     struct candidate *candidate) {
    double shared =
        covariance(model, candidate->place, choice->place) - dot(candidate->weights, choice->weights, known);
    double weight = shared / sqrt(fmax(choice->unexplained, 0) + noise);
    candidate->weights[known] = weight;
    candidate->unexplained -= weight * weight;
    candidate->gain = gain_of(model, candidate);
}

struct numbers gaussian_process_choose(struct arena *arena, const struct space *space,
                                       const struct observation *observations, size_t observation_count,
                                       struct numbers candidates, size_t wanted) {
    struct numbers chosen = {0};
    if (!candidates.count || !observation_count) return chosen;
    struct arena scratch = {0};
    const struct model model = fit(&scratch, space, observations, observation_count);
    size_t count = candidates.count;
    struct candidate *all = ARENA_NEW(&scratch, struct candidate, count);
    for (size_t i = 0; i < count; i++) {
        double *place = ARENA_NEW(&scratch, double, space->axis_count);
        find_place(&model, candidates.items[i], place);
        all[i] = (struct candidate){.number = candidates.items[i],
                                    .place = place,
                                    .weights = ARENA_NEW(&scratch, double, model.count + wanted)};
    }
    for (size_t first = 0; first < count; first += BLOCK)
        score_block(&model, all + first, count - first < BLOCK ? count - first : BLOCK);
    qsort(all, count, sizeof *all, compare_gains);
    if (count > SHORTLIST) count = SHORTLIST;
    while (count && chosen.count < wanted) {
        struct candidate *best = all;
        for (size_t i = 1; i < count; i++)
            if (compare_gains(&all[i], best) < 0) best = &all[i];
        const struct candidate choice = *best;
        *best = all[--count];
        for (size_t i = 0; i < count; i++) discount(&model, &choice, model.count + chosen.count, &all[i]);
        *ARENA_PUSH(arena, chosen.items, chosen.count) = choice.number;
    }
    arena_free(&scratch);
    return chosen;
}
