/* The CUDA back end's memory models. */
#include <stdio.h>
#include <stdlib.h>

#include "common/nvidia.h"
#include "cuda_parts.h"
#include "data.h"

static void *arrays[MAX_ARRAYS];
static unsigned long long *totals;
static cudaStream_t stream;
static cudaEvent_t started, finished;
static size_t multiprocessors, multiprocessor_threads, multiprocessor_shared_bytes;

static void open_gpu(const struct job *job, struct device *device) {
    if (gpu_count() == 0) fail("found no NVIDIA GPU; check the driver and CUDA_VISIBLE_DEVICES");
    CUDA(cudaSetDevice(0));
    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaEventCreate(&started));
    CUDA(cudaEventCreate(&finished));
    CUDA(cudaMalloc((void **)&totals, 2 * sizeof *totals));
    CUDA(cudaMemsetAsync(totals, 0, 2 * sizeof *totals, stream));
    if (job->model == MODEL_STAGED) staging_open();

    struct gpu gpu = gpu_describe(0);
    if (job->model == MODEL_MANAGED && !gpu_attribute(&gpu, GPU_MANAGED_MEMORY))
        refuse("%s has no managed memory", gpu.name);
    size_t total_bytes;
    CUDA(cudaMemGetInfo(&device->free_bytes, &total_bytes));
    device->free_bytes -= smaller(device->free_bytes, 64 * MIB); /* For code and page tables yet to come. */
    snprintf(device->name, sizeof device->name, "%s", gpu.name);
    device->cache_bytes = (size_t)gpu_attribute(&gpu, GPU_L2_CACHE_SIZE);
    device->max_block = (size_t)gpu_attribute(&gpu, GPU_MAX_THREADS_PER_BLOCK);
    device->peak_gb_per_s = gpu.peak_gb_per_s;
    device->link_gb_per_s = gpu.link_gb_per_s;
    multiprocessors = (size_t)gpu_attribute(&gpu, GPU_MULTIPROCESSOR_COUNT);
    multiprocessor_threads = (size_t)gpu_attribute(&gpu, GPU_MAX_THREADS_PER_MULTIPROCESSOR);
    multiprocessor_shared_bytes = (size_t)gpu_attribute(&gpu, GPU_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
}

static size_t default_block(const struct job *job) {
    return job->kernel == KERNEL_SUM ? 512 : 128;
}

static size_t default_items(const struct job *job) {
    if (job->access != ACCESS_TUNED) return multiprocessors * multiprocessor_threads;
    return divide_up(job->bytes, (size_t)16 * (job->kernel == KERNEL_SUM ? SUM_LOADS : TRIAD_LOADS));
}

/* More requests in flight than the memory needs can slow a mix of reads and writes. Shared memory that a
 * block reserves and never uses limits how many blocks run at once, to these sixteenths of the most. */
static size_t idle_shared_bytes(const struct job *job) {
    static const size_t sixteenths[MAX_VARIANTS] = {16, 12, 9};
    if (job->variant == 0) return 0;
    size_t blocks = multiprocessor_threads * sixteenths[job->variant] / 16 / job->block;
    return smaller(multiprocessor_shared_bytes / (blocks + 1) + 1, 48 * KIB);
}

static void *allocate_host(const struct job *job) {
    if (job->model != MODEL_PINNED) return pageable_array(job);
    void *array;
    CUDA(cudaMallocHost(&array, job->bytes));
    return array;
}

static void free_host(const struct job *job, void *array) {
    if (job->model == MODEL_PINNED)
        CUDA(cudaFreeHost(array));
    else
        free(array);
}

/* With unified addressing, which every 64-bit system has, a mapped array has one address on both sides. */
static void allocate(const struct job *job) {
    for (int i = 0; i < job->arrays; i++) {
        if (job->model == MODEL_MAPPED)
            CUDA(cudaHostAlloc(&arrays[i], job->bytes, cudaHostAllocMapped));
        else if (job->model == MODEL_MANAGED)
            CUDA(cudaMallocManaged(&arrays[i], job->bytes, cudaMemAttachGlobal));
        else
            CUDA(cudaMalloc(&arrays[i], job->bytes));
    }
}

static void copy_and_wait(void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction) {
    CUDA(cudaMemcpyAsync(to, from, bytes, direction, stream));
    CUDA(cudaStreamSynchronize(stream));
}

static void transfer(const struct job *job, void *to, const void *from, enum cudaMemcpyKind direction) {
    if (job->model == MODEL_MAPPED || job->model == MODEL_MANAGED)
        copy_in_parallel(to, from, job->bytes);
    else if (job->model == MODEL_STAGED)
        (direction == cudaMemcpyHostToDevice ? staging_upload : staging_download)(to, from, job->bytes);
    else
        copy_and_wait(to, from, job->bytes, direction);
}

static void copy_in(const struct job *job) {
    for (int i = 0; i < job->inputs; i++) transfer(job, arrays[i], job->host[i], cudaMemcpyHostToDevice);
}

static void launch(const struct job *job) {
    kernels_queue(job, arrays, totals, idle_shared_bytes(job), stream);
    CUDA(cudaStreamSynchronize(stream));
}

/* Without the pause, the first event would pass while the host was still queueing the kernel. */
static double launch_on_device_clock(const struct job *job) {
    kernels_queue_pause(stream);
    CUDA(cudaEventRecord(started, stream));
    kernels_queue(job, arrays, totals, idle_shared_bytes(job), stream);
    CUDA(cudaEventRecord(finished, stream));
    CUDA(cudaStreamSynchronize(stream));
    float elapsed_ms;
    CUDA(cudaEventElapsedTime(&elapsed_ms, started, finished));
    return elapsed_ms / 1e3;
}

static uint64_t read_back(const struct job *job) {
    uint64_t sum = 0;
    if (job->kernel == KERNEL_SUM)
        copy_and_wait(&sum, &totals[job->round % 2], sizeof sum, cudaMemcpyDeviceToHost);
    else
        transfer(job, job->host[TRIAD_OUTPUT], arrays[TRIAD_OUTPUT], cudaMemcpyDeviceToHost);
    return sum;
}

static void release(const struct job *job) {
    for (int i = 0; i < job->arrays; i++)
        CUDA(job->model == MODEL_MAPPED ? cudaFreeHost(arrays[i]) : cudaFree(arrays[i]));
}

const struct backend backend = {
    .name = "cuda",
    .models = 1U << MODEL_PAGEABLE | 1U << MODEL_PINNED | 1U << MODEL_STAGED | 1U << MODEL_MAPPED |
              1U << MODEL_MANAGED,
    .open = open_gpu,
    .default_block = default_block,
    .default_items = default_items,
    .variants[KERNEL_TRIAD] = {"full occupancy", "3/4 occupancy", "9/16 occupancy"},
    .allocate_host = allocate_host,
    .free_host = free_host,
    .allocate = allocate,
    .copy_in = copy_in,
    .launch = launch,
    .launch_on_device_clock = launch_on_device_clock,
    .read_back = read_back,
    .release = release,
};
