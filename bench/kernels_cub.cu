// CUB's DeviceReduce::Sum on membench's data, timed as membench times its own sum. Prints the median GB/s.
// Usage: kernels_cub BYTES
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <vector>

#include "../kernels/membench/cuda_parts.h"

int main(int argc, char **argv) {
    if (argc != 2) refuse("expected the size of the array in bytes");
    std::vector<uint32_t> values(std::strtoull(argv[1], nullptr, 10) / sizeof(uint32_t));
    const size_t bytes = values.size() * sizeof(uint32_t);
    uint64_t expected = 0, *sum;
    for (size_t i = 0; i < values.size(); i++) expected += values[i] = scramble(i) | 1;

    uint32_t *input;
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
    cudaStream_t stream;
    cudaEvent_t started, finished;
    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaEventCreate(&started));
    CUDA(cudaEventCreate(&finished));
    CUDA(cudaMalloc((void **)&input, bytes));
    CUDA(cudaMalloc((void **)&sum, sizeof *sum));
    CUDA(cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice));
    auto reduce = [&] {
        CUDA(cub::DeviceReduce::Sum(scratch, scratch_bytes, input, sum, values.size(), stream));
    };
    reduce(); // Without scratch memory, this only tells how much it needs.
    CUDA(cudaMalloc(&scratch, scratch_bytes));

    std::vector<double> samples_s(300); // The first hundred are the warm-up.
    for (double &seconds : samples_s) {
        kernels_queue_pause(stream);
        CUDA(cudaEventRecord(started, stream));
        reduce();
        CUDA(cudaEventRecord(finished, stream));
        uint64_t found;
        float elapsed_ms;
        CUDA(cudaMemcpy(&found, sum, sizeof found, cudaMemcpyDeviceToHost));
        CUDA(cudaEventElapsedTime(&elapsed_ms, started, finished));
        if (found != expected) fail("wrong sum");
        seconds = elapsed_ms / 1e3;
    }
    std::printf("%.1f\n", (double)bytes / median(&samples_s[100], samples_s.size() - 100) / 1e9);
}
