/* answers.c: how often the answers are wrong, on seeded noise. bench/answers.sh builds and runs it.
 * Comparisons and outliers go through the qsweep program; medians and steps through its own functions. */
#include "common/base/arena.h"
#include "common/stats/difference.h"
#include "common/stats/median.h"
#include "common/stats/steps.h"
#include "tests/unit/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { GROUPS = 50, NIGHTS = 60, NODES = 1000, SLOW_NODES = 5, MOST_REPEATS = 100 };
enum noise { QUIET, NOISY, VERY_NOISY, OUTLIERS, BIMODAL };

static double normal(void) {
    double radius = sqrt(-2 * log(1 - random_fraction()));
    return radius * cos(2 * M_PI * random_fraction());
}

/* A factor on a run's time. */
static double draw(enum noise noise) {
    static const double spreads[] = {
        [QUIET] = 0.01, [NOISY] = 0.05, [VERY_NOISY] = 0.15, [OUTLIERS] = 0.02, [BIMODAL] = 0.02};
    double factor = exp(spreads[noise] * normal());
    if (noise == OUTLIERS && random_fraction() < 0.05) factor *= 1.3 + 1.7 * random_fraction();
    if (noise == BIMODAL && random_fraction() < 0.3) factor *= 1.2;
    return factor;
}

static enum noise draw_mixed(void) {
    double share = random_fraction();
    return share < 0.6    ? QUIET
           : share < 0.8  ? NOISY
           : share < 0.85 ? VERY_NOISY
           : share < 0.95 ? OUTLIERS
                          : BIMODAL;
}

static FILE *checked(FILE *file) {
    if (file) return file;
    perror("answers");
    exit(1);
}

static void report(const char *work, double value, const char *unit, const char *target) {
    printf("%-66s %6.2f%-2s target: %s\n", work, value, unit, target);
}

/* Runs qsweep, and counts the lines of its output that hold both words. Returns its exit status. */
static int run_qsweep(const char *arguments, const char *word, const char *other, int *matches, int *lines) {
    char command[200], line[400];
    snprintf(command, sizeof command, "\"$QSWEEP\" %s --threads 1 2>/dev/null", arguments);
    FILE *output = checked(popen(command, "r")); // NOLINT(cert-env33-c): the shell finds $QSWEEP
    for (*matches = *lines = 0; fgets(line, sizeof line, output); ++*lines)
        *matches += strstr(line, word) && strstr(line, other);
    int status = pclose(output);
    if (!WIFEXITED(status) || WEXITSTATUS(status) > 1 || !*lines) checked(NULL);
    return WEXITSTATUS(status);
}

static void write_side(const char *path, const enum noise *noises, int repeats, double slowdown) {
    FILE *file = checked(fopen(path, "w"));
    fputs("kernel,seconds\n", file);
    for (int group = 0; group < GROUPS; group++)
        for (int i = 0; i < repeats; i++)
            fprintf(file, "%s%d,%.6f\n", group ? "plain" : "chosen", group,
                    (1 + group) * draw(noises[group]) * (group ? 1 : slowdown));
    fclose(file);
}

static void compare_noise(int trials, int repeats) {
    int alarms = 0, found = 0, matches, lines;
    const char *arguments = "compare old.csv new.csv --metric seconds=lower";
    for (int trial = 0; trial < trials; trial++) {
        enum noise noises[GROUPS];
        for (int group = 0; group < GROUPS; group++) noises[group] = draw_mixed();
        write_side("old.csv", noises, repeats, 1);
        write_side("new.csv", noises, repeats, 1);
        alarms += run_qsweep(arguments, "chosen", ",worse,", &matches, &lines);
        write_side("new.csv", noises, repeats, 1.3);
        run_qsweep(arguments, "chosen", ",worse,", &matches, &lines);
        found += matches;
    }
    report("compare: unchanged code exits 1", 100.0 * alarms / trials, "%", "5% or less");
    report("compare: a 30% slowdown in one group is found", 100.0 * found / trials, "%", "90% or more");
}

static double true_median(enum noise noise) {
    enum { DRAWS = 2000000 };
    static double values[DRAWS];
    for (int i = 0; i < DRAWS; i++) values[i] = draw(noise);
    return median_of(values, DRAWS);
}

/* Six runs, then half as many again each round, until the interval is within 5%. */
static void repeat_adaptively(int trials) {
    double truths[BIMODAL + 1], runs = 0, covered = 0;
    for (enum noise noise = QUIET; noise <= BIMODAL; noise++) truths[noise] = true_median(noise);
    for (int trial = 0; trial < trials; trial++) {
        enum noise noise = draw_mixed();
        double values[MOST_REPEATS];
        struct median_interval interval;
        size_t count = 0, wanted = FEWEST_FOR_INTERVAL;
        do {
            while (count < wanted && count < MOST_REPEATS) values[count++] = draw(noise);
            interval = median_interval_of(values, count);
            wanted = (3 * count + 1) / 2;
        } while (count < MOST_REPEATS && !median_is_within(interval, 0.05));
        runs += (double)count;
        covered += interval.low <= truths[noise] && truths[noise] <= interval.high;
    }
    report("repeats: runs for a median within 5%", runs / trials, "", "20 or fewer");
    report("repeats: the interval holds the true median", 100 * covered / trials, "%", "95% or more");
}

/* True if a step is found near each night in `at`, and nowhere else. */
static bool finds_steps(enum noise noise, const int *at, const double *factors, size_t count) {
    double values[NIGHTS];
    for (int night = 0; night < NIGHTS; night++) {
        values[night] = draw(noise);
        for (size_t i = 0; i < count; i++) values[night] *= night >= at[i] ? factors[i] : 1;
    }
    struct arena arena = {0};
    struct steps steps = steps_find(&arena, values, NIGHTS, DEFAULT_THRESHOLD, GROUPS);
    bool is_right = steps.count == count;
    for (size_t i = 0; is_right && i < count; i++) is_right = abs((int)steps.items[i].position - at[i]) <= 2;
    arena_free(&arena);
    return is_right;
}

static void find_steps(int trials) {
    int false_steps = 0, false_in_mix = 0, single = 0, undone = 0;
    for (int trial = 0; trial < trials; trial++) {
        false_steps += !finds_steps(OUTLIERS, NULL, NULL, 0);
        false_in_mix += !finds_steps(draw_mixed(), NULL, NULL, 0);
        single += finds_steps(OUTLIERS, (int[]){30}, (double[]){1.1}, 1);
        undone += finds_steps(OUTLIERS, (int[]){20, 40}, (double[]){1.2, 1 / 1.2}, 2);
    }
    report("history: a false step in 60 nights, with outliers", 100.0 * false_steps / trials, "%",
           "1% or less");
    report("history: the same, with mixed noise", 100.0 * false_in_mix / trials, "%", "1% or less");
    report("history: a 10% step is placed within 2 nights, with outliers", 100.0 * single / trials, "%",
           "none");
    report("history: so are a 20% step and its undoing", 100.0 * undone / trials, "%", "none");
}

static void find_slow_nodes(int trials) {
    int all_found = 0, blamed = 0, matches, lines;
    for (int trial = 0; trial < trials; trial++) {
        FILE *file = checked(fopen("nodes.csv", "w"));
        fputs("host,seconds\n", file);
        for (int node = 0; node < NODES; node++)
            fprintf(file, "%s%d,%.6f\n", node < SLOW_NODES ? "slow" : "good", node,
                    10 * exp(0.02 * normal()) * (node < SLOW_NODES ? 1.15 : 1));
        fclose(file);
        run_qsweep("summary nodes.csv --outliers host", "slow", "seconds", &matches, &lines);
        all_found += matches == SLOW_NODES;
        blamed += lines - 1 > matches;
    }
    report("outliers: all five of 1,000 nodes that are 15% slow are found", 100.0 * all_found / trials, "%",
           "nearly all");
    report("outliers: a good node is blamed", 100.0 * blamed / trials, "%", "under 5%");
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: answers SEED TRIALS REPEATS\n", stderr);
        return 2;
    }
    random_state = strtoull(argv[1], NULL, 10);
    int trials = (int)strtol(argv[2], NULL, 10);
    compare_noise(trials, (int)strtol(argv[3], NULL, 10));
    repeat_adaptively(50 * trials);
    find_steps(5 * trials);
    find_slow_nodes(trials);
    return 0;
}
