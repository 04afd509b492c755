#include "measure.h"

#include <math.h>
#include <stdlib.h>

#include "data.h"

enum { FEWEST_ITERATIONS = 5, MOST_ITERATIONS = 2000, FEWEST_TRANSFERS = 3, TRYOUTS = 5 };
static const double WARM_UP_S = 0.03, TRANSFER_S = 0.05, MEASURE_S = 0.2;

/* One data set's measurement. */
struct trial {
    struct job *job;
    const struct method *method;
    struct dataset dataset;
    double *samples[PHASES];
    size_t counts[PHASES];
};

static double timed(void (*operation)(const struct job *), const struct job *job) {
    double start = now_s();
    operation(job);
    return now_s() - start;
}

static void record(struct trial *trial, enum phase phase, double seconds) {
    trial->samples[phase][trial->counts[phase]++] = seconds;
}

static double launch(struct job *job, bool device_clock) {
    job->round++;
    return device_clock ? backend.launch_on_device_clock(job) : timed(backend.launch, job);
}

static void record_launch(struct trial *trial) {
    if (trial->method->fault == FAULT_LAUNCH) {
        trial->job->round++;
        record(trial, PHASE_KERNEL, 0);
    } else {
        record(trial, PHASE_KERNEL, launch(trial->job, trial->method->device_clock));
    }
}

static double read_back_and_verify(const struct trial *trial) {
    double start = now_s();
    uint64_t sum = backend.read_back(trial->job);
    double seconds = now_s() - start;
    dataset_verify(&trial->dataset, trial->job, sum);
    return seconds;
}

static bool wants_more(const struct trial *trial, double start_s) {
    size_t done = trial->counts[PHASE_KERNEL];
    if (trial->method->iterations) return done < trial->method->iterations;
    return done < FEWEST_ITERATIONS || (done < MOST_ITERATIONS && now_s() - start_s < MEASURE_S);
}

static void choose_variant(struct job *job, bool device_clock) {
    int fastest = 0;
    double fastest_s = INFINITY;
    for (job->variant = 0; backend.variants[job->kernel][job->variant]; job->variant++) {
        double samples_s[TRYOUTS];
        for (int i = 0; i < TRYOUTS; i++) samples_s[i] = launch(job, device_clock);
        double seconds = median(samples_s, TRYOUTS);
        if (seconds >= fastest_s) continue;
        fastest = job->variant;
        fastest_s = seconds;
    }
    job->variant = fastest;
}

/* Returns the time of the data set's first launch, as do the two kinds of run. */
static double warm_up(const struct trial *trial) {
    struct job *job = trial->job;
    double first_launch_s = launch(job, false);
    read_back_and_verify(trial);
    for (double start = now_s(); now_s() - start < WARM_UP_S;) launch(job, false);
    if (job->access == ACCESS_TUNED) choose_variant(job, trial->method->device_clock);
    return first_launch_s;
}

static double run_fresh(struct trial *trial) {
    struct job *job = trial->job;
    backend.allocate(job);
    backend.copy_in(job);
    double first_launch_s = warm_up(trial);
    backend.release(job);

    for (double start = now_s(); wants_more(trial, start);) {
        record(trial, PHASE_ALLOCATE, timed(backend.allocate, job));
        record(trial, PHASE_COPY_IN, timed(backend.copy_in, job));
        record_launch(trial);
        record(trial, PHASE_READ_BACK, read_back_and_verify(trial));
        record(trial, PHASE_FREE, timed(backend.release, job));
    }
    return first_launch_s;
}

/* A small copy lasts under a millisecond, and the median of three would mostly tell how cold the caches were.
 */
static void record_copies(struct trial *trial) {
    double start = now_s();
    for (int i = 0; i < FEWEST_TRANSFERS || (i < MOST_ITERATIONS && now_s() - start < TRANSFER_S); i++)
        record(trial, PHASE_COPY_IN, timed(backend.copy_in, trial->job));
}

static double run_reused(struct trial *trial) {
    struct job *job = trial->job;
    record_copies(trial);
    double first_launch_s = warm_up(trial);

    /* Reading triad's output between launches would empty the caches and move managed pages. */
    for (double start = now_s(); wants_more(trial, start);) {
        record_launch(trial);
        if (job->kernel == KERNEL_SUM) record(trial, PHASE_READ_BACK, read_back_and_verify(trial));
    }
    if (job->kernel == KERNEL_TRIAD) record(trial, PHASE_READ_BACK, read_back_and_verify(trial));
    return first_launch_s;
}

static struct timing measure_dataset(struct job *job, const struct method *method, size_t number) {
    struct trial trial = {.job = job, .method = method, .dataset = dataset_fill(job, number)};
    if (method->fault == FAULT_VALUE) ((unsigned char *)job->host[0])[job->bytes - 1] ^= 1;
    for (int phase = 0; phase < PHASES; phase++)
        trial.samples[phase] = allocate_zeroed(method->iterations + MOST_ITERATIONS, sizeof(double));

    struct timing timing = {.first_launch_s = method->fresh ? run_fresh(&trial) : run_reused(&trial)};
    for (int phase = 0; phase < PHASES; phase++)
        if (trial.counts[phase]) timing.phase_s[phase] = median(trial.samples[phase], trial.counts[phase]);
    timing.best_kernel_s = trial.samples[PHASE_KERNEL][0]; /* `median` sorted them. */
    if (job->access == ACCESS_TUNED) timing.variant = backend.variants[job->kernel][job->variant];
    timing.iterations = trial.counts[PHASE_KERNEL];
    for (int phase = 0; phase < PHASES; phase++) free(trial.samples[phase]);
    return timing;
}

void measure(struct job *job, const struct method *method, struct timing *timings, size_t datasets) {
    double allocate_s = method->fresh ? 0 : timed(backend.allocate, job);
    for (size_t i = 0; i < datasets; i++) timings[i] = measure_dataset(job, method, i + 1);
    if (method->fresh) return;

    double free_s = timed(backend.release, job);
    for (size_t i = 0; i < datasets; i++) {
        timings[i].phase_s[PHASE_ALLOCATE] = allocate_s;
        timings[i].phase_s[PHASE_FREE] = free_s;
    }
}
