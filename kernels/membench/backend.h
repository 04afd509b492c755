/* backend.h: what the driver asks of a device. A program is linked with exactly one back end. */
#ifndef MEMBENCH_BACKEND_H
#define MEMBENCH_BACKEND_H

#include <stdbool.h>

#include "common/support.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sum adds 32-bit integers into 64 bits. Triad sets output = input[0] + scalar * input[1], in doubles. */
enum kernel { KERNEL_SUM, KERNEL_TRIAD, KERNELS };
enum access { ACCESS_CONTIGUOUS, ACCESS_INTERLEAVED, ACCESS_TUNED };
enum model {
    MODEL_HOST,     /* The host's own arrays, in place. */
    MODEL_PAGEABLE, /* Device memory, copied from ordinary host memory. */
    MODEL_PINNED,   /* Device memory, copied from pinned host memory. */
    MODEL_STAGED,   /* Device memory, copied from ordinary host memory through a ring of pinned buffers. */
    MODEL_MAPPED,   /* Pinned host memory that the device reads over its link. */
    MODEL_MANAGED,  /* Memory whose pages move to whoever touches them. */
    MODEL_BUFFER,   /* SYCL buffers with accessors. */
};

enum { MAX_BLOCK = 1024, MAX_VARIANTS = 3, MAX_ARRAYS = 3, TRIAD_OUTPUT = 2 };

/* `items` work-items take up to `per_item` elements each; the last ones may get fewer, or none. */
struct shape {
    size_t elements, items, per_item;
    size_t whole_rows, last_row; /* elements / items and its remainder, which a GPU is slow to work out. */
};

struct job {
    enum kernel kernel;
    enum access access;
    enum model model;
    struct shape shape;
    size_t block;
    int variant;        /* Of tuned access: an index into the back end's `variants`. */
    size_t bytes;       /* Of one array. */
    int inputs, arrays; /* Triad's output follows its inputs. */
    void *host[MAX_ARRAYS];
    /* Rises by one before each launch. Results depend on it, so one that is left over cannot pass. */
    unsigned round;
};

struct device {
    char name[256];
    size_t free_bytes, largest_array, cache_bytes, max_block;
    bool uses_host_memory;
    double peak_gb_per_s, link_gb_per_s; /* NAN if unknown. */
};

/* Every operation has finished when it returns, and stops the program if it cannot. */
struct backend {
    const char *name;
    unsigned models; /* Bit N is set if model N is offered; the lowest is the default. */
    void (*open)(const struct job *job, struct device *device);
    size_t (*default_block)(const struct job *job); /* NULL if the device has no blocks. */
    size_t (*default_items)(const struct job *job);
    /* For each kernel, the names of the ways to run tuned access, if there are several. The driver keeps the
     * fastest: which one that is depends on the device and the size. */
    const char *variants[KERNELS][MAX_VARIANTS + 1];
    size_t sum_bytes_per_item; /* Memory that the sum needs beside its input. */
    void *(*allocate_host)(const struct job *job);
    void (*free_host)(const struct job *job, void *array);

    void (*allocate)(const struct job *job);
    void (*copy_in)(const struct job *job);
    void (*launch)(const struct job *job);
    /* Launches, and returns the seconds on the device's own clock. NULL if there is none. */
    double (*launch_on_device_clock)(const struct job *job);
    /* Returns the sum, or fills job->host[TRIAD_OUTPUT]. */
    uint64_t (*read_back)(const struct job *job);
    void (*release)(const struct job *job);
};

extern const struct backend backend;

static inline double triad_scalar(const struct job *job) {
    return 1.0 + job->round;
}

#ifdef __cplusplus
}
#endif
#endif
