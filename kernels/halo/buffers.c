#include "buffers.h"

#include <stdlib.h>
#include <string.h>
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 2
#include <mpi-ext.h>
#endif

#include "common/nvidia.h"

static bool mpi_reads_gpu_memory(void) {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

/* A launcher that binds ranks leaves each one GPU to see; without one, the ranks of a node take them in turn.
 */
static void take_gpu(int node_rank, size_t needed_bytes) {
    int count = gpu_count(), device;
    if (count == 0) refuse("GPU buffers need an NVIDIA GPU, and none is visible");
    void *context;
    size_t free_bytes, total_bytes;
    DRIVER(cuDeviceGet(&device, node_rank % count));
    DRIVER(cuDevicePrimaryCtxRetain(&context, device));
    DRIVER(cuCtxSetCurrent(context));
    DRIVER(cuMemGetInfo(&free_bytes, &total_bytes));
    require_memory("device", needed_bytes, free_bytes);
}

void buffers_admit(const struct domain *domain, enum place place, MPI_Comm node) {
    int node_rank, node_ranks;
    MPI(Comm_rank(node, &node_rank));
    MPI(Comm_size(node, &node_ranks));
    const size_t needed = domain->field_bytes + 2 * domain->packed_bytes;
    if (node_rank == 0) require_memory("host", needed * (size_t)node_ranks, host_memory_available());
    if (place != PLACE_HOST) take_gpu(node_rank, needed);
    if (place == PLACE_DIRECT && !mpi_reads_gpu_memory())
        refuse("this MPI does not say that it can read GPU memory; use --buffers staged");
    MPI(Barrier(node));
}

static char *allocate(enum place place, size_t bytes) {
    void *memory = NULL;
    if (place == PLACE_DIRECT)
        DRIVER(cuMemAlloc(&memory, bytes));
    else if (place == PLACE_STAGED)
        DRIVER(cuMemAllocHost(&memory, bytes));
    else if (posix_memalign(&memory, 4 * KIB, bytes) == 0)
        memset(memory, 0, bytes);
    else
        fail("cannot allocate %zu bytes of host memory", bytes);
    return memory;
}

static void release(enum place place, char *memory) {
    if (place == PLACE_HOST)
        free(memory);
    else if (place == PLACE_STAGED)
        DRIVER(cuMemFreeHost(memory));
    else
        DRIVER(cuMemFree(memory));
}

struct buffers buffers_create(const struct domain *domain, enum place place, char *host_field) {
    struct buffers buffers = {.domain = domain, .place = place, .owns_host_field = !host_field};
    buffers.host_field = host_field ? host_field : allocate(PLACE_HOST, domain->field_bytes);
    buffers.field = place == PLACE_HOST ? buffers.host_field : allocate(PLACE_DIRECT, domain->field_bytes);
    buffers.send = allocate(place, domain->packed_bytes);
    buffers.receive = allocate(place, domain->packed_bytes);
    if (place == PLACE_STAGED) buffers.packed_on_gpu = allocate(PLACE_DIRECT, domain->layout.bytes + 1);
    return buffers;
}

void buffers_destroy(struct buffers *buffers) {
    if (buffers->place == PLACE_STAGED) release(PLACE_DIRECT, buffers->packed_on_gpu);
    release(buffers->place, buffers->receive);
    release(buffers->place, buffers->send);
    if (buffers->place != PLACE_HOST) release(PLACE_DIRECT, buffers->field);
    if (buffers->owns_host_field) release(PLACE_HOST, buffers->host_field);
}

static void copy(const struct buffers *buffers, char *to, const char *from, size_t bytes) {
    if (buffers->place == PLACE_HOST) {
        memcpy(to, from, bytes);
    } else if (bytes) {
        DRIVER(cuMemcpy(to, from, bytes));
        DRIVER(cuCtxSynchronize()); /* A copy within the GPU returns early. */
    }
}

enum spacing { PACKED = 1, SPREAD = 2 }; /* From the start of one run to the next, in runs. */

static void copy_runs(const struct buffers *buffers, char *to, enum spacing to_spacing, const char *from,
                      enum spacing from_spacing, size_t bytes) {
    const size_t run = buffers->domain->layout.run_bytes, runs = run ? bytes / run : 0;
    const size_t to_pitch = to_spacing * run, from_pitch = from_spacing * run;
    if (buffers->place != PLACE_HOST && runs) {
        const struct driver_copy_2d rows = {
            .from = {.memory_type = DRIVER_MEMORYTYPE_UNIFIED, .device = from, .pitch = from_pitch},
            .to = {.memory_type = DRIVER_MEMORYTYPE_UNIFIED, .device = to, .pitch = to_pitch},
            .width = run,
            .height = runs};
        DRIVER(cuMemcpy2DUnaligned(&rows));
        DRIVER(cuCtxSynchronize());
    } else if (run == CELL_BYTES) { /* A move for each cell, where a call would cost several times more. */
        for (size_t i = 0; i < runs; i++) memcpy(to + i * to_pitch, from + i * from_pitch, CELL_BYTES);
    } else {
        for (size_t i = 0; i < runs; i++) memcpy(to + i * to_pitch, from + i * from_pitch, run);
    }
    if (bytes > runs * run) copy(buffers, to + runs * to_pitch, from + runs * from_pitch, bytes - runs * run);
}

/* Scattered cells are packed on the GPU, since crossing the link run by run is slow. */
static bool packs_on_gpu_first(const struct buffers *buffers) {
    return buffers->place == PLACE_STAGED && buffers->domain->layout.run_bytes;
}

void buffers_pack(const struct buffers *buffers, const struct message *send) {
    char *for_mpi = buffers->send + send->packed_at;
    char *packed = packs_on_gpu_first(buffers) ? buffers->packed_on_gpu : for_mpi;
    copy_runs(buffers, packed, PACKED, buffers->field + send->field_at, SPREAD, send->bytes);
    if (packed != for_mpi) copy(buffers, for_mpi, packed, send->bytes);
}

void buffers_unpack(const struct buffers *buffers, const struct message *receive) {
    char *from_mpi = buffers->receive + receive->packed_at;
    char *packed = packs_on_gpu_first(buffers) ? buffers->packed_on_gpu : from_mpi;
    if (packed != from_mpi) copy(buffers, packed, from_mpi, receive->bytes);
    copy_runs(buffers, buffers->field + receive->field_at, SPREAD, packed, PACKED, receive->bytes);
}

void buffers_read(const struct buffers *buffers, const struct message *receive, const char *boundary) {
    copy_runs(buffers, buffers->field + receive->field_at, SPREAD, boundary, SPREAD, receive->bytes);
}

void buffers_upload(const struct buffers *buffers) {
    const size_t half = buffers->domain->field_bytes / 2;
    if (buffers->place != PLACE_HOST) copy(buffers, buffers->field, buffers->host_field, half);
}

void buffers_download(const struct buffers *buffers) {
    const size_t half = buffers->domain->field_bytes / 2;
    if (buffers->place != PLACE_HOST) copy(buffers, buffers->host_field + half, buffers->field + half, half);
}
