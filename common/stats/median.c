#include "common/stats/median.h"

#include <math.h>
#include <stdint.h>

/* Moves the values below the pivot, or not above it, to the front. It has no branch to mispredict. */
static inline size_t partition(double *values, size_t count, double pivot, bool with_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_equal ? value <= pivot : value < pivot;
    }
    return front;
}

static double middle_of(double a, double b, double c) {
    double low = a < b ? a : b, high = a < b ? b : a;
    return c < low ? low : c > high ? high : c;
}

enum { FEW = 32, FEW_TO_SPLIT = 16, WORTH_AIMING = 1000 };

/* Each value sinks into place through minima and maxima alone, so there is no branch to mispredict. */
static void sort_few(double *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        values[i] = values[i - 1] > value ? values[i - 1] : value;
        for (size_t place = i - 1; place > 0; place--) {
            double kept = values[place] < value ? values[place] : value;
            values[place] = values[place - 1] > kept ? values[place - 1] : kept;
        }
        values[0] = values[0] < value ? values[0] : value;
    }
}

/* Pivots are picked at random, so that no order of the values is slow. */
static size_t pick_below(size_t limit, uint64_t *random) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((*random >> 32) * limit >> 32);
}

static double choose_pivot(const double *values, size_t count, uint64_t *random) {
    size_t pick = pick_below((count + 2) / 3, random);
    return middle_of(values[pick], values[count / 3 + pick], values[count - 1 - pick]);
}

/* A pivot a little nearer to the middle than `rank`, which then mostly lies in the smaller part. */
static double aim_pivot(const double *values, size_t count, size_t rank, uint64_t *random) {
    enum { MARGIN = 2 };
    double sample[FEW];
    for (size_t i = 0; i < FEW; i++) sample[i] = values[pick_below(count, random)];
    sort_few(sample, FEW);
    size_t place = rank * FEW / count;
    return sample[place < FEW / 2 ? place + MARGIN : place - MARGIN];
}

/* Quickselect: leaves the value of that rank in its place, with none larger before it. */
static double select_rank(double *values, size_t count, size_t rank) {
    for (uint64_t random = count; count > 1;) {
        double pivot = count > WORTH_AIMING ? aim_pivot(values, count, rank, &random)
                                            : choose_pivot(values, count, &random);
        size_t passed = partition(values, count, pivot, false);
        if (rank < passed) {
            count = passed;
            continue;
        }
        if (passed == 0) passed = partition(values, count, pivot, true);
        if (rank < passed) break;
        values += passed;
        count -= passed;
        rank -= passed;
    }
    return values[rank];
}

static double halfway(double lower, double upper) {
    return isinf(lower + upper) ? lower / 2 + upper / 2 : (lower + upper) / 2;
}

/* `middle` is the rank of the median, or of the upper of the middle pair. */
static double median_at(double *values, size_t count, size_t middle, bool is_pair) {
    double upper = select_rank(values, count, middle), lower = values[0];
    if (!is_pair) return upper;
    for (size_t i = 1; i < middle; i++) lower = values[i] > lower ? values[i] : lower;
    return halfway(lower, upper);
}

double median_of(double *values, size_t count) {
    return count ? median_at(values, count, count / 2, count % 2 == 0) : NAN;
}

/* Walks out from the middle, where the chances need no factorial and cannot underflow. */
static size_t work_out_rank(size_t count) {
    double whole = 0, inner = 0, weight = 1;
    for (size_t heads = count / 2; weight > 1e-18; heads--) {
        whole += 2 * heads == count ? weight : 2 * weight;
        weight *= (double)heads / (double)(count - heads + 1);
    }
    weight = 1;
    for (size_t heads = count / 2;; heads--) {
        inner += 2 * heads == count ? weight : 2 * weight;
        if (inner >= 0.95 * whole) return heads;
        weight *= (double)heads / (double)(count - heads + 1);
    }
}

size_t median_interval_rank(size_t count) {
    enum { REMEMBERED = 1024 };
    static _Thread_local uint16_t ranks[REMEMBERED];
    if (count < FEWEST_FOR_INTERVAL) return 0;
    if (count >= REMEMBERED) return work_out_rank(count);
    if (!ranks[count]) ranks[count] = (uint16_t)work_out_rank(count);
    return ranks[count];
}

struct median_interval median_interval_of_part(double *part, size_t part_count, size_t below, size_t count) {
    size_t middle = count / 2 - below, rank = median_interval_rank(count);
    bool is_pair = count % 2 == 0;
    if (!rank)
        return (struct median_interval){
            .median = median_at(part, part_count, middle, is_pair), .low = NAN, .high = NAN};
    /* The ends come first, since few values lie between them. */
    size_t low = rank - 1 - below, high = count - rank - below;
    struct median_interval interval = {.low = select_rank(part, part_count, low)};
    interval.high = select_rank(part + low + 1, part_count - low - 1, high - low - 1);
    interval.median = median_at(part + low, high - low + 1, middle - low, is_pair);
    return interval;
}

struct median_interval median_interval_of(double *values, size_t count) {
    if (!count) return (struct median_interval){.median = NAN, .low = NAN, .high = NAN};
    if (count > FEW) return median_interval_of_part(values, count, 0, count);
    sort_few(values, count);
    return median_interval_of_sorted(values, count);
}

struct median_interval median_interval_of_sorted(const double *values, size_t count) {
    size_t rank = median_interval_rank(count);
    return (struct median_interval){.median = halfway(values[(count - 1) / 2], values[count / 2]),
                                    .low = rank ? values[rank - 1] : NAN,
                                    .high = rank ? values[count - rank] : NAN};
}

bool median_is_within(struct median_interval interval, double fraction) {
    /* An end at exactly that distance must not miss for the rounding of its decimals. */
    double margin = fabs(interval.median) * fraction * (1 + 1e-9);
    return interval.median - interval.low <= margin && interval.high - interval.median <= margin;
}

void values_sort(double *values, size_t count) {
    for (uint64_t random = count; count > FEW_TO_SPLIT;) {
        double pivot = choose_pivot(values, count, &random);
        size_t passed = partition(values, count, pivot, false);
        if (passed > count / 2) {
            values_sort(values + passed, count - passed);
            count = passed;
            continue;
        }
        values_sort(values, passed);
        /* The pivot is the least value, so those equal to it are in order. */
        if (passed == 0) passed = partition(values, count, pivot, true);
        values += passed;
        count -= passed;
    }
    sort_few(values, count);
}
