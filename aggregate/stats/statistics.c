#include "aggregate/stats/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Threads deliver values in any order, so a sum must not round as it goes. Each term, at most 1 in size,
 * is cut into slices on fixed grids so coarse that slices add up exactly (after Demmel and Nguyen). */
enum { SLICES = 3 };

struct grids {
    double rounder[SLICES];
};

static struct grids grids_for(size_t count) {
    double headroom = (double)((uint64_t)2 << (64 - __builtin_clzll(count))), finer = headroom * 0x1p-52;
    return (struct grids){{1.5 * headroom, 1.5 * headroom * finer, 1.5 * headroom * finer * finer}};
}

/* Two values are summed side by side. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

static inline pair pair_at(const double *values, size_t position, size_t count, double filler) {
    return (pair){values[position], position + 1 < count ? values[position + 1] : filler};
}

static inline long double total(pair sum) {
    return sum[0] + sum[1];
}

static inline pair add_slice(pair *sum, pair term, double rounder) {
    pair slice = (term + rounder) - rounder;
    *sum += slice;
    return term - slice;
}

/* The power of two that brings `size` below 1. */
static double scale_for(double size) {
    int exponent;
    frexp(size, &exponent);
    return ldexp(1, exponent < -1000 ? 1000 : -exponent);
}

static double mean_of(const double *values, size_t count, double scale, struct grids grids) {
    pair high = {0}, middle = {0}, low = {0};
    for (size_t i = 0; i < count; i += 2)
        add_slice(&low,
                  add_slice(&middle, add_slice(&high, pair_at(values, i, count, 0) * scale, grids.rounder[0]),
                            grids.rounder[1]),
                  grids.rounder[2]);
    return (double)((total(high) + total(middle) + total(low)) / (long double)count / scale);
}

/* Sums the distances from the mean, so that large close values lose nothing. */
static double stddev_of(const double *values, const struct statistics *known, double scale,
                        struct grids grids) {
    double mean = known->mean * scale, spread = scale_for(known->max * scale - known->min * scale);
    pair high = {0}, low = {0}, square_high = {0}, square_low = {0};
    for (size_t i = 0; i < known->count; i += 2) {
        pair distance = (pair_at(values, i, known->count, known->mean) * scale - mean) * spread,
             square = distance * distance;
        add_slice(&low, add_slice(&high, distance, grids.rounder[0]), grids.rounder[1]);
        add_slice(&square_low, add_slice(&square_high, square, grids.rounder[0]), grids.rounder[1]);
    }
    long double count = (long double)known->count, sum = total(high) + total(low);
    long double squares = total(square_high) + total(square_low) - sum * sum / count;
    return (double)(sqrtl(squares / (count - 1)) / spread / scale);
}

/* Moves the values below the pivot, or not above it, to the front. It has no branch to mispredict. */
static inline size_t partition(double *values, size_t count, double pivot, bool with_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front], values[front] = value;
        front += with_equal ? value <= pivot : value < pivot;
    }
    return front;
}

static double middle_of(double a, double b, double c) {
    double low = a < b ? a : b, high = a < b ? b : a;
    return c < low ? low : c > high ? high : c;
}

/* Quickselect: leaves the value of that rank in its place, with none larger before it. */
static double select_rank(double *values, size_t count, size_t rank) {
    for (uint64_t random = count; count > 1;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        size_t third = (count + 2) / 3, pick = (size_t)((random >> 32) * third >> 32);
        double pivot = middle_of(values[pick], values[count / 3 + pick], values[count - 1 - pick]);
        size_t passed = partition(values, count, pivot, false);
        if (rank < passed) {
            count = passed;
            continue;
        }
        if (passed == 0 && rank < (passed = partition(values, count, pivot, true))) break;
        values += passed, count -= passed, rank -= passed;
    }
    return values[rank];
}

static double median_of(double *values, size_t count) {
    double upper = select_rank(values, count, count / 2), lower = values[0];
    if (count % 2) return upper;
    for (size_t i = 1; i < count / 2; i++) lower = values[i] > lower ? values[i] : lower;
    return isinf(lower + upper) ? lower / 2 + upper / 2 : (lower + upper) / 2;
}

struct statistics statistics_of(double *values, size_t count) {
    if (count == 0) return (struct statistics){0, NAN, NAN, NAN, NAN, NAN};
    double min = values[0], max = min;
    for (size_t i = 1; i < count; i++)
        min = values[i] < min ? values[i] : min, max = values[i] > max ? values[i] : max;
    struct statistics all = {count, min, min, min, count > 1 ? 0 : NAN, max};
    if (min == max) return all;
    double scale = scale_for(-min > max ? -min : max);
    struct grids grids = grids_for(count);
    all.mean = mean_of(values, count, scale, grids);
    all.stddev = stddev_of(values, &all, scale, grids);
    all.median = median_of(values, count);
    return all;
}
