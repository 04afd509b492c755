#include "cuda_parts.h"
#include "item.h"

namespace {

typedef unsigned long long total_t; // The type that atomicAdd takes.

const unsigned WARP = 32;

__device__ size_t this_item() {
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

// Lane 0 gets the sum over the first `lanes` lanes, which are the ones that call.
__device__ total_t warp_sum(total_t value, unsigned lanes) {
    const unsigned mask = 0xffffffffU >> (WARP - lanes), lane = threadIdx.x % WARP;
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2) {
        total_t other = __shfl_down_sync(mask, value, distance);
        if (lane + distance < lanes) value += other;
    }
    return value;
}

// One atomic addition a block. Clearing the next launch's total here saves a launch to do it.
__device__ void add_to_total(total_t value, total_t *totals, unsigned round) {
    __shared__ total_t warp_sums[MAX_BLOCK / WARP];
    const unsigned warp = threadIdx.x / WARP, warps = (blockDim.x + WARP - 1) / WARP;
    value = warp_sum(value, min(WARP, blockDim.x - warp * WARP));
    if (threadIdx.x % WARP == 0) warp_sums[warp] = value;
    __syncthreads();
    if (threadIdx.x >= warps) return;
    value = warp_sum(warp_sums[threadIdx.x], warps);
    if (threadIdx.x == 0) atomicAdd(&totals[round % 2], value);
    if (this_item() == 0) totals[(round + 1) % 2] = 0;
}

template <bool interleaved>
__global__ void plain_sum(shape work, const uint32_t *values, total_t *totals, unsigned round) {
    const size_t item = this_item();
    add_to_total(item < work.items ? span_sum(item_span(work, interleaved, item), values) : 0, totals, round);
}

template <bool interleaved>
__global__ void plain_triad(shape work, double *a, const double *b, const double *c, double scalar) {
    const size_t item = this_item();
    if (item < work.items) span_triad(item_span(work, interleaved, item), a, b, c, scalar);
}

__global__ void tuned_sum(shape work, const uint32_t *__restrict__ values, total_t *totals, unsigned round) {
    const uint4 *vectors = reinterpret_cast<const uint4 *>(values);
    const size_t item = this_item(), count = work.elements / 4;
    total_t sum = 0;
    for (size_t i = item; item < work.items && i < count; i += SUM_LOADS * work.items) {
        uint4 loaded[SUM_LOADS];
#pragma unroll
        for (int k = 0; k < SUM_LOADS; k++)
            loaded[k] = i + k * work.items < count ? vectors[i + k * work.items] : uint4();
#pragma unroll
        for (int k = 0; k < SUM_LOADS; k++)
            sum += (total_t)loaded[k].x + loaded[k].y + loaded[k].z + loaded[k].w;
    }
    if (item == 0) sum += span_sum(span{count * 4, work.elements % 4, 1}, values);
    add_to_total(sum, totals, round);
}

// Marks the line as the first to leave the cache. In PTX, because __stcs is not there for sm_30.
__device__ void store_streaming(double *address, double first, double second) {
    asm volatile("st.cs.v2.f64 [%0], {%1, %2};" : : "l"(address), "d"(first), "d"(second) : "memory");
}

__global__ void tuned_triad(shape work, double *__restrict__ a, const double *__restrict__ b,
                            const double *__restrict__ c, double scalar) {
    const size_t item = this_item(), count = work.elements / 2;
#pragma unroll 1
    for (size_t i = item; item < work.items && i < count; i += work.items) {
        const double2 x = reinterpret_cast<const double2 *>(b)[i],
                      y = reinterpret_cast<const double2 *>(c)[i];
        store_streaming(a + 2 * i, x.x + scalar * y.x, x.y + scalar * y.y);
    }
    if (item == 0 && work.elements % 2) a[2 * count] = b[2 * count] + scalar * c[2 * count];
}

__global__ void pause_stream(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

} // namespace

void kernels_queue(const job *job, void *const arrays[], total_t *totals, size_t idle_bytes,
                   cudaStream_t stream) {
    // In the order of enum access.
    static const decltype(&tuned_sum) sums[] = {plain_sum<false>, plain_sum<true>, tuned_sum};
    static const decltype(&tuned_triad) triads[] = {plain_triad<false>, plain_triad<true>, tuned_triad};
    const size_t blocks = divide_up(job->shape.items, job->block);
    if (blocks > INT32_MAX)
        refuse("%zu blocks are more than a grid holds; raise --block or --per-item", blocks);
    const dim3 grid((unsigned)blocks), block((unsigned)job->block);
    if (job->kernel == KERNEL_SUM)
        sums[job->access]<<<grid, block, idle_bytes, stream>>>(job->shape, (const uint32_t *)arrays[0],
                                                               totals, job->round);
    else
        triads[job->access]<<<grid, block, idle_bytes, stream>>>(
            job->shape, (double *)arrays[TRIAD_OUTPUT], (const double *)arrays[0], (const double *)arrays[1],
            triad_scalar(job));
    cuda_check(cudaGetLastError(), "launching the kernel");
}

void kernels_queue_pause(cudaStream_t stream) {
    pause_stream<<<1, 1, 0, stream>>>(60000);
    cuda_check(cudaGetLastError(), "launching the pause");
}
