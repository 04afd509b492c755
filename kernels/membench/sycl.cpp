// The SYCL back end. It keeps to what early SYCL 2020 compilers have: no group algorithms and no atomics.
#if __has_include(<sycl/sycl.hpp>)
#include <sycl/sycl.hpp>
#else
#include <CL/sycl.hpp>
namespace sycl = cl::sycl;
#endif

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <vector>

#include "common/nvidia.h"
#include "data.h"
#include "item.h"

namespace {

using byte_buffer = sycl::buffer<unsigned char, 1>;
using mode = sycl::access::mode;

// Never destroyed: a SYCL runtime may be gone before this file's statics are.
sycl::queue *queue;
bool on_cpu;
size_t compute_units;

// The inputs, then the output: triad's array, or a partial sum for each item.
void *arrays[MAX_ARRAYS];
std::optional<byte_buffer> buffers[MAX_ARRAYS];
std::vector<uint64_t> partial_sums;

size_t array_bytes(const job *job, int index) {
    bool partial = job->kernel == KERNEL_SUM && index == job->inputs;
    return partial ? job->shape.items * sizeof(uint64_t) : job->bytes;
}

// No exception may cross into the C driver.
template <auto operation, typename... Arguments> auto guarded(Arguments... arguments) {
    try {
        return operation(arguments...);
    } catch (const std::exception &error) {
        fail("SYCL: %s", error.what());
    }
}

void rethrow(const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors) std::rethrow_exception(error);
}

// SYCL tells neither theoretical rates nor free memory; for an NVIDIA card, its driver does.
void add_nvidia_facts(device *facts, const std::string &name) {
    for (int index = 0, count = gpu_count(); index < count; index++) {
        gpu card = gpu_describe(index);
        if (name != card.name) continue;
        facts->peak_gb_per_s = card.peak_gb_per_s;
        facts->link_gb_per_s = card.link_gb_per_s;
        void *context;
        size_t total_bytes;
        DRIVER(cuDevicePrimaryCtxRetain(&context, card.handle));
        DRIVER(cuCtxSetCurrent(context));
        DRIVER(cuMemGetInfo(&facts->free_bytes, &total_bytes));
        facts->largest_array = facts->free_bytes;
        return;
    }
}

void open_device(const job *, device *facts) {
    namespace info = sycl::info::device;
    queue = new sycl::queue(rethrow);
    const sycl::device chosen = queue->get_device();
    const std::string name = chosen.get_info<info::name>();
    on_cpu = !chosen.is_gpu();
    // A runtime that cannot reach the GPU falls back on the CPU, whose rows would then carry the GPU's name.
    const char *gpus = std::getenv("GPUS");
    if (on_cpu && gpus && std::strtol(gpus, nullptr, 10) > 0)
        fail("the job has a GPU but SYCL chose %s; give a CPU-only toolchain gpus = 0", name.c_str());
    compute_units = chosen.get_info<info::max_compute_units>();
    std::snprintf(facts->name, sizeof facts->name, "%s", name.c_str());
    facts->uses_host_memory = on_cpu;
    facts->free_bytes = chosen.get_info<info::global_mem_size>();
    facts->largest_array = chosen.get_info<info::max_mem_alloc_size>();
    facts->cache_bytes = on_cpu ? 0 : chosen.get_info<info::global_mem_cache_size>();
    facts->max_block = chosen.get_info<info::max_work_group_size>();
    if (!on_cpu) add_nvidia_facts(facts, name);
}

size_t default_block(const job *) {
    return on_cpu ? 1 : 256;
}

size_t default_items(const job *job) {
    return compute_units * (on_cpu ? 16 * job->block : 2048);
}

void *require_allocated(void *memory, size_t bytes) {
    if (!memory) fail("SYCL cannot allocate %zu bytes", bytes);
    return memory;
}

void *allocate_host(const job *job) {
    if (job->model != MODEL_PINNED) return pageable_array(job);
    return require_allocated(sycl::malloc_host(job->bytes, *queue), job->bytes);
}

void free_host(const job *job, void *array) {
    if (job->model == MODEL_PINNED)
        sycl::free(array, *queue);
    else
        std::free(array);
}

void allocate(const job *job) {
    for (int i = 0; i <= job->inputs; i++) {
        const size_t bytes = array_bytes(job, i);
        if (job->model == MODEL_BUFFER)
            buffers[i].emplace(sycl::range<1>(bytes));
        else if (job->model == MODEL_MAPPED)
            arrays[i] = require_allocated(sycl::malloc_host(bytes, *queue), bytes);
        else if (job->model == MODEL_MANAGED)
            arrays[i] = require_allocated(sycl::malloc_shared(bytes, *queue), bytes);
        else
            arrays[i] = require_allocated(sycl::malloc_device(bytes, *queue), bytes);
    }
    if (job->kernel == KERNEL_SUM) partial_sums.resize(job->shape.items);
}

void transfer(const job *job, void *to, const void *from, size_t bytes) {
    if (job->model == MODEL_MAPPED || job->model == MODEL_MANAGED)
        copy_in_parallel(to, from, bytes);
    else
        queue->memcpy(to, from, bytes);
}

void copy_in(const job *job) {
    for (int i = 0; i < job->inputs; i++) {
        if (job->model != MODEL_BUFFER)
            transfer(job, arrays[i], job->host[i], job->bytes);
        else
            queue->submit([&](sycl::handler &group) {
                group.copy(static_cast<const unsigned char *>(job->host[i]),
                           buffers[i]->get_access<mode::discard_write>(group));
            });
    }
    queue->wait_and_throw();
}

// `Input` and `Output` are pointers or accessors, to bytes.
template <typename Input, typename Output> struct item_kernel {
    Input first, second;
    Output output;
    shape work;
    bool sum, interleaved;
    unsigned round;
    double scalar;

    void operator()(sycl::nd_item<1> position) const {
        const size_t item = position.get_global_id(0);
        if (item >= work.items) return;
        if (interleaved) // Two calls, so that the compiler knows a run's step is 1.
            process(item, item_span(work, true, item));
        else
            process(item, item_span(work, false, item));
    }

    void process(size_t item, span mine) const {
        if (sum)
            reinterpret_cast<uint64_t *>(&output[0])[item] =
                round + span_sum(mine, reinterpret_cast<const uint32_t *>(&first[0]));
        else
            span_triad(mine, reinterpret_cast<double *>(&output[0]),
                       reinterpret_cast<const double *>(&first[0]),
                       reinterpret_cast<const double *>(&second[0]), scalar);
    }
};

// Tuned access is the pattern that suits the device: runs for a CPU's caches, neighbours for a GPU's warps.
template <typename Input, typename Output>
void run_items(sycl::handler &group, const job *job, Input first, Input second, Output output) {
    const bool interleaved = job->access == ACCESS_TUNED ? !on_cpu : job->access == ACCESS_INTERLEAVED;
    const sycl::nd_range<1> range(divide_up(job->shape.items, job->block) * job->block, job->block);
    group.parallel_for(range, item_kernel<Input, Output>{first, second, output, job->shape,
                                                         job->kernel == KERNEL_SUM, interleaved, job->round,
                                                         triad_scalar(job)});
}

void launch(const job *job) {
    const int second = job->inputs - 1, output = job->inputs;
    queue->submit([&](sycl::handler &group) {
        if (job->model == MODEL_BUFFER)
            run_items(group, job, buffers[0]->get_access<mode::read>(group),
                      buffers[second]->get_access<mode::read>(group),
                      buffers[output]->get_access<mode::discard_write>(group));
        else
            run_items(group, job, static_cast<const unsigned char *>(arrays[0]),
                      static_cast<const unsigned char *>(arrays[second]),
                      static_cast<unsigned char *>(arrays[output]));
    });
    queue->wait_and_throw();
}

uint64_t read_back(const job *job) {
    void *to = job->kernel == KERNEL_SUM ? partial_sums.data() : job->host[TRIAD_OUTPUT];
    if (job->model != MODEL_BUFFER)
        transfer(job, to, arrays[job->inputs], array_bytes(job, job->inputs));
    else
        queue->submit([&](sycl::handler &group) {
            group.copy(buffers[job->inputs]->get_access<mode::read>(group), static_cast<unsigned char *>(to));
        });
    queue->wait_and_throw();
    return std::accumulate(partial_sums.begin(), partial_sums.end(), uint64_t{0}) -
           job->round * job->shape.items;
}

void release(const job *job) {
    for (int i = 0; i <= job->inputs; i++) {
        if (job->model == MODEL_BUFFER)
            buffers[i].reset();
        else
            sycl::free(arrays[i], *queue);
    }
}

constexpr struct backend sycl_backend() {
    struct backend table = {};
    table.name = "sycl";
    table.models = 1U << MODEL_PAGEABLE | 1U << MODEL_PINNED | 1U << MODEL_MAPPED | 1U << MODEL_MANAGED |
                   1U << MODEL_BUFFER;
    table.open = guarded<open_device>;
    table.default_block = default_block;
    table.default_items = default_items;
    table.sum_bytes_per_item = 2 * sizeof(uint64_t); // The partial sums, and their copy on the host.
    table.allocate_host = guarded<allocate_host>;
    table.free_host = guarded<free_host>;
    table.allocate = guarded<allocate>;
    table.copy_in = guarded<copy_in>;
    table.launch = guarded<launch>;
    table.read_back = guarded<read_back>;
    table.release = guarded<release>;
    return table;
}

} // namespace

const struct backend backend = sycl_backend();
