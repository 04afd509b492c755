#include "aggregate/stats/statistics.h"
#include "common/stats/median.h"
#include "common/stats/sample.h"
#include "common/stats/student.h"
#include "common/table/units.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

#include <math.h>

static bool is_near(double value, double expected) {
    return fabs(value - expected) <= 1e-7 * fabs(expected);
}

/* The expected values in these two tests are SciPy's. */
static void the_interval_has_the_ranks_of_the_binomial_distribution(void) {
    static const size_t ranks[][2] = {{5, 0},  {6, 1},    {8, 1},      {9, 2},
                                      {20, 6}, {100, 40}, {1000, 469}, {1000000, 499020}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) CHECK(median_interval_rank(ranks[i][0]) == ranks[i][1]);
}

static void critical_values_are_those_of_students_distribution(void) {
    CHECK(is_near(student_critical(0.05, 1), 6.313751515));
    CHECK(is_near(student_critical(0.05, 8), 1.859548038));
    CHECK(is_near(student_critical(0.001, 4), 7.173182220));
    CHECK(is_near(student_critical(0.025, 1000), 1.962339081));
}

static double draw_value(size_t kind, size_t position) {
    switch (kind) {
    case 0: return random_fraction();
    case 1: return (double)random_below(3);
    case 2: return (double)position;
    default: return position % 2 ? 1 : 1000 + random_fraction();
    }
}

static void check_against_sorting(size_t count, size_t kind) {
    enum { RUN_LENGTH = 255 };
    struct arena arena = {0};
    struct buffer scratch = {.arena = &arena};
    double *values = ARENA_NEW(&arena, double, count);
    struct value_run *runs = NULL;
    size_t run_count = 0, rank = median_interval_rank(count);
    for (size_t i = 0; i < count; i++) values[i] = draw_value(kind, i);
    for (size_t at = 0; at < count; at += RUN_LENGTH)
        *ARENA_PUSH(&arena, runs, run_count) = (struct value_run){
            .values = values + at, .count = count - at < RUN_LENGTH ? count - at : RUN_LENGTH};
    struct statistics found = statistics_of_runs(runs, run_count, &scratch);
    struct statistics sorted = statistics_by_sorting(values, count);
    for (size_t i = 1; i < count; i++) CHECK(values[i - 1] <= values[i]);
    CHECK(sorted.median == found.median && sorted.mean == found.mean);
    CHECK(found.median == (values[(count - 1) / 2] + values[count / 2]) / 2);
    CHECK(rank ? found.median_low == values[rank - 1] && found.median_high == values[count - rank]
               : isnan(found.median_low));
    struct statistics of_sorted = statistics_of(values, count);
    CHECK(found.mean == of_sorted.mean && found.min == of_sorted.min && found.max == of_sorted.max);
    CHECK(count == 1 || found.stddev == of_sorted.stddev);
    arena_free(&arena);
}

static void medians_and_intervals_are_those_of_the_sorted_values(void) {
    for (size_t kind = 0; kind < 4; kind++) {
        for (size_t count = 1; count < 200; count++) check_against_sorting(count, kind);
        for (size_t count = 995; count < 60000; count += 1 + count / 8) check_against_sorting(count, kind);
        check_against_sorting(200000 + kind, kind);
    }
}

static void the_values_of_one_job_count_as_their_median(void) {
    struct observation all[] = {
        {.value = 1, .job = 7}, {.value = 5}, {.value = 9, .job = 7}, {.value = 5}, {.value = 2, .job = 7}};
    double scratch[COUNT_OF(all)];
    CHECK(observations_pool(all, COUNT_OF(all), scratch) == 3);
    CHECK(all[0].value == 5 && all[1].value == 5 && all[2].value == 2);
}

static void a_trimmed_mean_ignores_one_outlier_in_eight(void) {
    struct trimmed trimmed = trimmed_of((double[]){1000, 1, 2, 3, 4, 5, 6, -7}, 8);
    CHECK(trimmed.kept == 6 && trimmed.mean == 3.5 && trimmed.squares == 30);
}

static double size_of(const char *text) {
    double size;
    return size_read(text_of(text), &size) ? size : NAN;
}

static void sizes_and_times_have_their_prefixes(void) {
    CHECK(size_of("4k") == 4096 && size_of("1m") == 1 << 20 && size_of("2 kB") == 2000 &&
          size_of("1.5MiB") == 3 << 19);
    CHECK(size_of("5ms") == 0.005 && size_of("1mb") == 1e6 && isnan(size_of("3 apples")));
    CHECK(unit_ratio("us", "ns") == 1000 && unit_ratio("GB/s", "MB/s") == 1000 &&
          unit_ratio("msecond", "us") == 1000);
    CHECK(isnan(unit_ratio("Gb/s", "GB/s")) && isnan(unit_ratio("s", "W")) && isnan(unit_ratio("", "s")));
}

int main(void) {
    RUN(the_interval_has_the_ranks_of_the_binomial_distribution);
    RUN(critical_values_are_those_of_students_distribution);
    RUN(medians_and_intervals_are_those_of_the_sorted_values);
    RUN(the_values_of_one_job_count_as_their_median);
    RUN(a_trimmed_mean_ignores_one_outlier_in_eight);
    RUN(sizes_and_times_have_their_prefixes);
    return unit_finish();
}
