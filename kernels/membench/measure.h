/* measure.h: runs the phases of a job on the back end, times them and verifies their answers. */
#ifndef MEMBENCH_MEASURE_H
#define MEMBENCH_MEASURE_H

#include "backend.h"

enum phase { PHASE_ALLOCATE, PHASE_COPY_IN, PHASE_KERNEL, PHASE_READ_BACK, PHASE_FREE, PHASES };
enum fault { FAULT_NONE, FAULT_VALUE, FAULT_LAUNCH };

struct method {
    bool fresh;        /* Allocate, copy and free in every iteration. */
    bool device_clock; /* Time kernels with `launch_on_device_clock`. */
    size_t iterations; /* 0: as many as fit in a fraction of a second. */
    enum fault fault;
};

struct timing {
    double phase_s[PHASES]; /* The median of one pass through each. */
    double first_launch_s, best_kernel_s;
    size_t iterations;
    const char *variant; /* NULL if there was no choice. */
};

/* Fills a timing for each of `datasets` data sets, or fails. */
void measure(struct job *job, const struct method *method, struct timing *timings, size_t datasets);

#endif
