/* cuda_parts.h: what the files of the CUDA back end offer each other. It keeps to CUDA 10.1 and sm_30. */
#ifndef MEMBENCH_CUDA_PARTS_H
#define MEMBENCH_CUDA_PARTS_H

#include <cuda_runtime_api.h>

#include "backend.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUDA(call) cuda_check(call, #call)

static inline void cuda_check(cudaError_t error, const char *call) {
    if (error != cudaSuccess) fail("%s: %s (CUDA error %d)", call, cudaGetErrorString(error), (int)error);
}

/* Tuned access is fastest with short-lived items that make this many 16-byte loads from each input. */
enum { SUM_LOADS = 2, TRIAD_LOADS = 1 };

/* Queues the job's kernel, with `idle_bytes` of shared memory reserved for each block. A sum adds to
 * totals[round % 2], which must be 0, and clears the other one. */
void kernels_queue(const struct job *job, void *const arrays[], unsigned long long *totals, size_t idle_bytes,
                   cudaStream_t stream);

/* Queues a wait of some tens of microseconds, time enough for the host to queue what follows it. */
void kernels_queue_pause(cudaStream_t stream);

/* Copies between pageable and device memory on several threads, through a ring of pinned buffers. */
void staging_open(void);
void staging_upload(void *device, const void *host, size_t bytes);
void staging_download(void *host, const void *device, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
