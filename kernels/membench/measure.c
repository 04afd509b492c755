#include "measure.h"

#include <stdlib.h>

#include "data.h"

enum { FEWEST_ITERATIONS = 5, MOST_ITERATIONS = 2000, TRANSFERS = 3 };
static const double WARM_UP_S = 0.03, MEASURE_S = 0.2;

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

static double launch_on_host_clock(struct job *job) {
    job->round++;
    return timed(backend.launch, job);
}

static double launch(const struct trial *trial) {
    trial->job->round++;
    if (trial->method->fault == FAULT_LAUNCH) return 0;
    if (trial->method->device_clock) return backend.launch_on_device_clock(trial->job);
    return timed(backend.launch, trial->job);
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

/* Both kinds of run return the time of the data set's first launch. */
static double run_fresh(struct trial *trial) {
    struct job *job = trial->job;
    backend.allocate(job);
    backend.copy_in(job);
    double first_launch_s = launch_on_host_clock(job);
    read_back_and_verify(trial);
    backend.release(job);

    for (double start = now_s(); wants_more(trial, start);) {
        record(trial, PHASE_ALLOCATE, timed(backend.allocate, job));
        record(trial, PHASE_COPY_IN, timed(backend.copy_in, job));
        record(trial, PHASE_KERNEL, launch(trial));
        record(trial, PHASE_READ_BACK, read_back_and_verify(trial));
        record(trial, PHASE_FREE, timed(backend.release, job));
    }
    return first_launch_s;
}

static double run_reused(struct trial *trial) {
    struct job *job = trial->job;
    for (int i = 0; i < TRANSFERS; i++) record(trial, PHASE_COPY_IN, timed(backend.copy_in, job));
    double first_launch_s = launch_on_host_clock(job);
    read_back_and_verify(trial);
    for (double start = now_s(); now_s() - start < WARM_UP_S;) launch_on_host_clock(job);

    /* Reading triad's output between launches would empty the caches and move managed pages. */
    for (double start = now_s(); wants_more(trial, start);) {
        record(trial, PHASE_KERNEL, launch(trial));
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
