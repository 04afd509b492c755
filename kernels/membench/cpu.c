/* The CPU back end: work-items are shared out among OpenMP threads. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "data.h"
#include "item.h"

/* The vector width is chosen when the program starts, since the node that builds may not be the one that
 * runs. */
#if defined(__x86_64__) && __GNUC__ >= 6 && !defined(__INTEL_COMPILER) && !defined(__NVCOMPILER)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

static void *arrays[MAX_ARRAYS];
static uint64_t total;
enum { CACHED_STORES, STREAMING_STORES };

/* Reads a number from a file of the first core's last-level cache. For the bit mask, counts its bits. */
static size_t cache_fact(int index, const char *name, bool mask) {
    char path[128], text[1024] = "";
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "r");
    if (!file) return 0;
    bool read = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    if (!read || !mask) return strtoull(text, NULL, 10);
    size_t bits = 0;
    for (char *at = text; *at; at += *at != '\0') bits += (size_t)__builtin_popcountll(strtoull(at, &at, 16));
    return bits;
}

/* A node may have many last-level caches; threads that are spread out use one each until all are taken. */
static size_t last_level_cache_bytes(void) {
    for (int index = 4; index >= 0; index--) {
        size_t kib = cache_fact(index, "size", false), sharers = cache_fact(index, "shared_cpu_map", true);
        if (!kib || !sharers) continue;
        size_t caches = divide_up((size_t)sysconf(_SC_NPROCESSORS_ONLN), sharers);
        return kib * KIB * smaller(caches, (size_t)omp_get_max_threads());
    }
    return 0;
}

static void open_cpu(const struct job *job, struct device *device) {
    (void)job;
    snprintf(device->name, sizeof device->name, "CPU (%d threads)", omp_get_max_threads());
    device->uses_host_memory = true;
    device->cache_bytes = last_level_cache_bytes();
}

static size_t default_items(const struct job *job) {
    (void)job;
    return (size_t)omp_get_max_threads();
}

/* Huge pages spare the address translation that would otherwise bound the rate. Without them it still works.
 */
static void *allocate_array(const struct job *job) {
    void *array = pageable_array(job);
    madvise(array, job->bytes, MADV_HUGEPAGE);
    return array;
}

static void free_host(const struct job *job, void *array) {
    (void)job;
    free(array);
}

static void allocate(const struct job *job) {
    for (int i = 0; i < job->arrays; i++)
        arrays[i] = job->model == MODEL_HOST ? job->host[i] : allocate_array(job);
}

static void copy_in(const struct job *job) {
    if (job->model == MODEL_HOST) return;
    for (int i = 0; i < job->inputs; i++) copy_in_parallel(arrays[i], job->host[i], job->bytes);
}

/* One core keeps more cache lines in flight on several distant streams than on one. */
WIDEST_VECTORS static uint64_t tuned_sum(const uint32_t *values, size_t count) {
    enum { STREAMS = 4, LINE = 16 };
    const size_t length = count / STREAMS / LINE * LINE;
    uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < length; i++)
        sum += (uint64_t)values[i] + values[i + length] + values[i + 2 * length] + values[i + 3 * length];
    return sum + span_sum((struct span){STREAMS * length, count - STREAMS * length, 1}, values);
}

/* An ordinary store first reads the line it overwrites, a fourth stream; a streaming store does not. */
WIDEST_VECTORS static void tuned_triad(size_t i, size_t end, double *a, const double *b, const double *c,
                                       double scalar, int variant) {
#ifdef __SSE2__
    if (variant == STREAMING_STORES) {
        span_triad((struct span){i, i % 2, 1}, a, b, c, scalar); /* Up to a 16-byte boundary. */
        const __m128d factor = _mm_set1_pd(scalar);
        for (i += i % 2; i + 2 <= end; i += 2)
            _mm_stream_pd(a + i, _mm_load_pd(b + i) + factor * _mm_load_pd(c + i));
        _mm_sfence();
    }
#else
    (void)variant;
#endif
    span_triad((struct span){i, end - i, 1}, a, b, c, scalar);
}

static void launch_sum(const struct job *job) {
    const uint32_t *values = arrays[0];
    uint64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (size_t item = 0; item < job->shape.items; item++) {
        struct span span = item_span(job->shape, job->access == ACCESS_INTERLEAVED, item);
        if (job->access != ACCESS_TUNED)
            sum += span_sum(span, values);
        else if (span.count)
            sum += tuned_sum(values + span.first, span.count);
    }
    total = sum + job->round;
}

/* The threads get copies: following pointers into the job would cost each of them a cache miss. */
static void launch_triad(const struct job *job) {
    const double scalar = triad_scalar(job);
    const int variant = job->variant;
    const enum access access = job->access;
    const struct shape shape = job->shape;
    double *a = arrays[TRIAD_OUTPUT];
    const double *b = arrays[0], *c = arrays[1];
#pragma omp parallel for schedule(static) firstprivate(shape)
    for (size_t item = 0; item < shape.items; item++) {
        struct span span = item_span(shape, access == ACCESS_INTERLEAVED, item);
        if (access != ACCESS_TUNED)
            span_triad(span, a, b, c, scalar);
        else if (span.count)
            tuned_triad(span.first, span.first + span.count, a, b, c, scalar, variant);
    }
}

static void launch(const struct job *job) {
    (job->kernel == KERNEL_SUM ? launch_sum : launch_triad)(job);
}

static uint64_t read_back(const struct job *job) {
    if (job->kernel == KERNEL_TRIAD && job->model != MODEL_HOST)
        copy_in_parallel(job->host[TRIAD_OUTPUT], arrays[TRIAD_OUTPUT], job->bytes);
    return total - job->round;
}

static void release(const struct job *job) {
    if (job->model == MODEL_HOST) return;
    for (int i = 0; i < job->arrays; i++) free(arrays[i]);
}

const struct backend backend = {
    .name = "cpu",
    .models = 1U << MODEL_HOST | 1U << MODEL_PAGEABLE,
    .open = open_cpu,
    .default_items = default_items,
#ifdef __SSE2__
    .variants[KERNEL_TRIAD] = {[CACHED_STORES] = "cached stores", [STREAMING_STORES] = "streaming stores"},
#endif
    .allocate_host = allocate_array,
    .free_host = free_host,
    .allocate = allocate,
    .copy_in = copy_in,
    .launch = launch,
    .read_back = read_back,
    .release = release,
};
