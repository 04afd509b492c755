/* The driver stages a pageable copy on one thread, which cannot fill the link; several threads can. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_parts.h"

enum { MOST_THREADS = 16, SLOTS = 2 };
#define PIECE_BYTES piece_bytes
static size_t piece_bytes = 2 * MIB;

/* While the link carries one slot, its thread works on the other. */
static struct ring {
    cudaStream_t stream;
    char *buffers[SLOTS];
    cudaEvent_t copied[SLOTS];
} rings[MOST_THREADS];
static int threads;

void staging_open(void) {
    if (getenv("PIECE")) piece_bytes = KIB * (size_t)atoi(getenv("PIECE"));
    threads = (int)smaller((size_t)omp_get_max_threads(), MOST_THREADS);
    for (struct ring *ring = rings; ring < rings + threads; ring++) {
        CUDA(cudaStreamCreateWithFlags(&ring->stream, cudaStreamNonBlocking));
        for (int slot = 0; slot < SLOTS; slot++) {
            CUDA(cudaMallocHost((void **)&ring->buffers[slot], PIECE_BYTES));
            CUDA(cudaEventCreateWithFlags(&ring->copied[slot], cudaEventDisableTiming));
        }
    }
}

static void queue_piece(struct ring *ring, int slot, void *to, const void *from, size_t bytes) {
    CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, ring->stream));
    CUDA(cudaEventRecord(ring->copied[slot], ring->stream));
}

void staging_upload(void *device, const void *host, size_t bytes) {
#pragma omp parallel num_threads(threads)
    {
        struct ring *ring = &rings[omp_get_thread_num()];
        int slot = 0;
#pragma omp for schedule(dynamic) nowait
        for (size_t at = 0; at < bytes; at += PIECE_BYTES) {
            size_t length = smaller(PIECE_BYTES, bytes - at);
            CUDA(cudaEventSynchronize(ring->copied[slot]));
            memcpy(ring->buffers[slot], (const char *)host + at, length);
            queue_piece(ring, slot, (char *)device + at, ring->buffers[slot], length);
            slot = (slot + 1) % SLOTS;
        }
        CUDA(cudaStreamSynchronize(ring->stream));
    }
}

void staging_download(void *host, const void *device, size_t bytes) {
#pragma omp parallel num_threads(threads)
    {
        struct ring *ring = &rings[omp_get_thread_num()];
        const size_t stride = PIECE_BYTES * (size_t)omp_get_num_threads();
        size_t queued = PIECE_BYTES * (size_t)omp_get_thread_num();
        for (size_t at = queued; at < bytes; at += stride) {
            for (; queued < smaller(bytes, at + SLOTS * stride); queued += stride) {
                int slot = (int)(queued / stride % SLOTS);
                queue_piece(ring, slot, ring->buffers[slot], (const char *)device + queued,
                            smaller(PIECE_BYTES, bytes - queued));
            }
            int slot = (int)(at / stride % SLOTS);
            CUDA(cudaEventSynchronize(ring->copied[slot]));
            memcpy((char *)host + at, ring->buffers[slot], smaller(PIECE_BYTES, bytes - at));
        }
    }
}
