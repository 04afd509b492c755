#include "common/stats/difference.h"

#include "common/base/arena.h"
#include "common/stats/median.h"
#include "common/stats/student.h"

#include <math.h>

const char *const change_names[CHANGE_COUNT] = {"same", "better", "worse", "unsure"};

enum change change_of_medians(double old, double new, bool higher_is_better, double threshold) {
    /* A change of exactly the threshold must not fail for the rounding of its decimals. */
    double limit = threshold * (1 + 1e-9) * fabs(old), gain = higher_is_better ? new - old : old - new;
    return gain < -limit ? CHANGE_WORSE : gain > limit ? CHANGE_BETTER : CHANGE_SAME;
}

double variance_with_floor(double variance, size_t freedom, double typical) {
    return fmax(variance, ((double)freedom * variance + typical) / (double)(freedom + 1));
}

/* The logarithm of new over old, and how well it is known. */
struct estimate {
    double shift;
    double variance; /* of one value */
    double weight;   /* the variance of `shift` over that of one value */
    size_t freedom;
    bool is_paired;
};

static bool ran_in_the_same_jobs(const struct sample *a, const struct sample *b) {
    if (!a->jobs || !b->jobs || a->independent.count != b->independent.count) return false;
    for (size_t i = 0; i < a->independent.count; i++)
        if (a->jobs[i].job != b->jobs[i].job) return false;
    return true;
}

/* Within a job the node's own speed cancels out. */
static struct estimate estimate_paired(const struct sample *old, const struct sample *new) {
    struct arena scratch = {0};
    size_t count = old->independent.count;
    double *shifts = ARENA_NEW(&scratch, double, count);
    for (size_t i = 0; i < count; i++) shifts[i] = log(new->jobs[i].value / old->jobs[i].value);
    struct trimmed trimmed = trimmed_of(shifts, count);
    arena_free(&scratch);
    return (struct estimate){.shift = trimmed.mean,
                             .variance = trimmed.squares / (double)(trimmed.kept - 1) / 2,
                             .weight = 2 / (double)trimmed.kept,
                             .freedom = trimmed.kept - 1,
                             .is_paired = true};
}

static struct estimate estimate_apart(struct trimmed old, struct trimmed new) {
    size_t freedom = old.kept + new.kept - 2;
    return (struct estimate){.shift = new.mean - old.mean,
                             .variance = freedom ? (old.squares + new.squares) / (double)freedom : 0,
                             .weight = 1 / (double)old.kept + 1 / (double)new.kept,
                             .freedom = freedom};
}

static bool has_logarithms(const struct difference *difference) {
    return difference->old->min > 0 && difference->new->min > 0 && difference->old_factor > 0;
}

/* Also sets the counts. Without logarithms, it has no freedom. */
static struct estimate estimate_of(struct difference *difference) {
    const struct sample *old = difference->old, *new = difference->new;
    bool shares_jobs = ran_in_the_same_jobs(old, new);
    bool is_paired = shares_jobs && old->independent.count >= FEWEST_REPEATS;
    bool counts_all = shares_jobs && !is_paired;
    struct trimmed of_old = counts_all ? old->all : old->independent;
    struct trimmed of_new = counts_all ? new->all : new->independent;
    difference->old_count = of_old.count;
    difference->new_count = of_new.count;
    if (!has_logarithms(difference)) return (struct estimate){0};
    struct estimate estimate = is_paired ? estimate_paired(old, new) : estimate_apart(of_old, of_new);
    estimate.shift -= log(difference->old_factor);
    return estimate;
}

static bool counts_ticks(const struct sample *sample, double tick) {
    const double ticks[] = {sample->min / tick, sample->max / tick, 2 * sample->median / tick};
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        if (ticks[i] < 1 - 1e-6 || fabs(ticks[i] - round(ticks[i])) > 1e-6) return false;
    return true;
}

/* A timer that gives a few ticks a run can give equal values by chance, so half a tick is the least noise. */
static double variance_of_ticks(const struct difference *difference) {
    double tick = difference->tick, half = tick / 2 / difference->new->median;
    bool is_coarse = isfinite(tick) && counts_ticks(difference->new, tick) &&
                     counts_ticks(difference->old, tick / difference->old_factor);
    return is_coarse ? half * half : 0;
}

struct rule {
    double rise, fall; /* the threshold, as a shift either way */
    double tail;       /* the chance of a false alarm that each difference may have */
};

static double margin_of(struct estimate estimate, double tail) {
    return student_critical(tail, estimate.freedom) * sqrt(estimate.variance * estimate.weight);
}

static bool is_told_apart(struct estimate estimate, struct rule rule) {
    double size = fabs(estimate.shift), threshold = estimate.shift > 0 ? rule.rise : rule.fall;
    return size > margin_of(estimate, rule.tail) + 1e-12 || size - margin_of(estimate, 0.01) > threshold;
}

/* A machine's speed wanders over minutes, which repeats made in one go do not show. It wanders most where
 * they scatter most. So a change must pass the threshold by twice their deviation, or by the threshold again.
 */
static double least_change(const struct difference *difference, struct estimate estimate, struct rule rule) {
    double threshold = estimate.shift > 0 ? rule.rise : rule.fall;
    return difference->may_drift ? threshold + fmin(2 * sqrt(estimate.variance), threshold) : threshold;
}

static enum change verdict_of(const struct difference *difference, struct estimate estimate,
                              struct rule rule) {
    bool has_risen = estimate.shift > 0;
    enum change change = has_risen == difference->higher_is_better ? CHANGE_BETTER : CHANGE_WORSE;
    if (change == difference->of_medians && fabs(estimate.shift) > least_change(difference, estimate, rule) &&
        is_told_apart(estimate, rule))
        return change;
    double margin = margin_of(estimate, 0.05) - 1e-9;
    bool is_within = estimate.shift + margin <= rule.rise && margin - estimate.shift <= rule.fall;
    return is_within && difference->of_medians == CHANGE_SAME ? CHANGE_SAME : CHANGE_UNSURE;
}

/* If the medians and the noise stayed as they are. */
static bool would_settle(const struct difference *difference, struct estimate estimate, struct rule rule,
                         size_t repeats) {
    size_t kept = trimmed_kept(repeats);
    estimate.shift = log(difference->ratio);
    estimate.weight = 2 / (double)kept;
    estimate.freedom = estimate.is_paired ? kept - 1 : 2 * kept - 2;
    return verdict_of(difference, estimate, rule) != CHANGE_UNSURE;
}

static size_t repeats_needed(const struct difference *difference, struct estimate estimate,
                             struct rule rule) {
    static const size_t advised[] = {3,  4,  5,  6,  7,   10,  12,  15,
                                     20, 30, 50, 70, 100, 200, 500, MOST_REPEATS_ADVISED};
    size_t has =
        difference->old_count < difference->new_count ? difference->old_count : difference->new_count;
    for (size_t i = 0; i < COUNT_OF(advised); i++)
        if (advised[i] > has && would_settle(difference, estimate, rule, advised[i])) return advised[i];
    return 0;
}

/* Values of 0 or less have no logarithm. Their medians decide, unless the two ranges overlap. */
static void judge_by_ranges(struct difference *difference) {
    const struct sample *old = difference->old, *new = difference->new;
    difference->is_told_apart =
        new->min > old->max * difference->old_factor || new->max < old->min * difference->old_factor;
    bool is_clear = difference->is_told_apart || difference->of_medians == CHANGE_SAME;
    difference->verdict = is_clear ? difference->of_medians : CHANGE_UNSURE;
}

static void judge(struct difference *difference, struct estimate estimate, struct rule rule) {
    double margin = margin_of(estimate, 0.05);
    /* Trimmed means and medians differ a little, and the interval is shown beside the medians' ratio. */
    difference->low = fmin(exp(estimate.shift - margin), difference->ratio);
    difference->high = fmax(exp(estimate.shift + margin), difference->ratio);
    if (margin == 0) difference->low = difference->high = difference->ratio;
    difference->is_told_apart = is_told_apart(estimate, rule);
    difference->verdict = verdict_of(difference, estimate, rule);
    if (difference->verdict == CHANGE_UNSURE)
        difference->repeats_needed = repeats_needed(difference, estimate, rule);
}

static void take_medians(struct difference *difference, double threshold) {
    double old = difference->old->median * difference->old_factor, new = difference->new->median;
    difference->ratio = old == new ? 1 : isfinite(new / old) ? new / old : NAN;
    difference->low = difference->high = NAN;
    difference->of_medians = change_of_medians(old, new, difference->higher_is_better, threshold);
}

void differences_judge(struct difference *differences, size_t count, double threshold) {
    enum { LEAST_FREEDOM = 2 };
    struct arena scratch = {0};
    struct estimate *estimates = ARENA_NEW(&scratch, struct estimate, count);
    double *variances = ARENA_NEW(&scratch, double, count);
    size_t judged = 0;
    for (size_t i = 0; i < count; i++) {
        take_medians(&differences[i], threshold);
        estimates[i] = estimate_of(&differences[i]);
        if (estimates[i].freedom >= LEAST_FREEDOM) variances[judged++] = estimates[i].variance;
    }
    double typical = median_of(variances, judged);
    struct rule rule = {.rise = log1p(threshold),
                        .fall = threshold < 1 ? -log1p(-threshold) : INFINITY,
                        .tail = 0.05 / (double)(judged ? judged : 1)};
    for (size_t i = 0; i < count; i++) {
        struct difference *difference = &differences[i];
        struct estimate estimate = estimates[i];
        if (!has_logarithms(difference)) {
            judge_by_ranges(difference);
        } else if (estimate.freedom < LEAST_FREEDOM) {
            difference->verdict = CHANGE_UNSURE;
            difference->has_too_few = true;
            difference->repeats_needed = FEWEST_REPEATS;
        } else {
            estimate.variance = fmax(variance_with_floor(estimate.variance, estimate.freedom, typical),
                                     variance_of_ticks(difference));
            judge(difference, estimate, rule);
        }
    }
    arena_free(&scratch);
}
