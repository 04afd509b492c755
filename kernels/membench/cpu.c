/* The CPU back end: work-items are shared out among OpenMP threads. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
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

static void free_host(const struct job *job, void *array) {
    (void)job;
    free(array);
}

static void allocate(const struct job *job) {
    for (int i = 0; i < job->arrays; i++)
        arrays[i] = job->model == MODEL_HOST ? job->host[i] : pageable_array(job);
}

static void copy_in(const struct job *job) {
    if (job->model == MODEL_HOST) return;
    for (int i = 0; i < job->inputs; i++) copy_in_parallel(arrays[i], job->host[i], job->bytes);
}

/* One core keeps more cache lines in flight on several distant streams than on one. */
WIDEST_VECTORS static uint64_t tuned_sum(struct span span, const uint32_t *values) {
    enum { STREAMS = 4, LINE = 16 };
    if (span.first >= span.end) return 0;
    const size_t length = (span.end - span.first) / STREAMS / LINE * LINE;
    const uint32_t *start = values + span.first;
    uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < length; i++)
        sum += (uint64_t)start[i] + start[i + length] + start[i + 2 * length] + start[i + 3 * length];
    span.first += STREAMS * length;
    return sum + span_sum(span, values);
}

/* An ordinary store first reads the line it overwrites, a fourth stream; a streaming store does not. */
WIDEST_VECTORS static void tuned_triad(struct span span, double *a, const double *b, const double *c,
                                       double scalar, bool bypass_cache) {
#ifdef __SSE2__
    if (bypass_cache && span.first < span.end) {
        span_triad((struct span){span.first, span.first + span.first % 2, 1}, a, b, c, scalar);
        const __m128d factor = _mm_set1_pd(scalar);
        size_t i = span.first + span.first % 2;
        for (; i + 2 <= span.end; i += 2)
            _mm_stream_pd(a + i, _mm_load_pd(b + i) + factor * _mm_load_pd(c + i));
        _mm_sfence();
        span.first = i;
    }
#else
    (void)bypass_cache;
#endif
    span_triad((struct span){span.first, span.end, 1}, a, b, c, scalar);
}

static void launch_sum(const struct job *job) {
    uint64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (size_t item = 0; item < job->shape.items; item++) {
        struct span span = item_span(job->shape, job->access == ACCESS_INTERLEAVED, item);
        sum += job->access == ACCESS_TUNED ? tuned_sum(span, arrays[0]) : span_sum(span, arrays[0]);
    }
    total = sum + job->round;
}

static void launch_triad(const struct job *job) {
    const bool bypass_cache = job->variant == STREAMING_STORES;
#pragma omp parallel for schedule(static)
    for (size_t item = 0; item < job->shape.items; item++) {
        struct span span = item_span(job->shape, job->access == ACCESS_INTERLEAVED, item);
        if (job->access == ACCESS_TUNED)
            tuned_triad(span, arrays[TRIAD_OUTPUT], arrays[0], arrays[1], triad_scalar(job), bypass_cache);
        else
            span_triad(span, arrays[TRIAD_OUTPUT], arrays[0], arrays[1], triad_scalar(job));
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
    .allocate_host = pageable_array,
    .free_host = free_host,
    .allocate = allocate,
    .copy_in = copy_in,
    .launch = launch,
    .read_back = read_back,
    .release = release,
};
