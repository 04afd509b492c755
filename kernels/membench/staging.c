/* The driver stages a pageable copy on one thread, which cannot fill the link. Here several threads work on
 * one slot of a pinned ring while the link carries the others. */
#include <omp.h>
#include <string.h>

#include "cuda_parts.h"

enum { MOST_THREADS = 16, SLOTS = 4 };
#define SLOT_BYTES (8 * MIB)
#define SHARE_BYTES                                                                                          \
    (64 * KIB) /* Small, so that the others absorb the time one thread spends on CUDA calls. */

static cudaStream_t stream;
static char *slots[SLOTS];
static cudaEvent_t carried[SLOTS];
static int threads;

void staging_open(void) {
    threads = (int)smaller((size_t)omp_get_max_threads(), MOST_THREADS);
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (int i = 0; i < SLOTS; i++) {
        CUDA(cudaMallocHost((void **)&slots[i], SLOT_BYTES));
        CUDA(cudaEventCreateWithFlags(&carried[i], cudaEventDisableTiming));
    }
}

/* An array travels in pieces, and piece N goes through slot N % SLOTS. */
static size_t piece_bytes(size_t piece, size_t bytes) {
    return smaller(SLOT_BYTES, bytes - piece * SLOT_BYTES);
}

/* Called by every thread of a team, and ends with a barrier. */
static void copy_together(char *to, const char *from, size_t bytes) {
#pragma omp for schedule(dynamic)
    for (size_t at = 0; at < bytes; at += SHARE_BYTES)
        memcpy(to + at, from + at, smaller(SHARE_BYTES, bytes - at));
}

static void queue_piece(size_t piece, char *to, const char *from, size_t bytes) {
    CUDA(cudaMemcpyAsync(to, from, piece_bytes(piece, bytes), cudaMemcpyDefault, stream));
    CUDA(cudaEventRecord(carried[piece % SLOTS], stream));
}

void staging_upload(void *device, const void *host, size_t bytes) {
#pragma omp parallel num_threads(threads)
    for (size_t piece = 0; piece * SLOT_BYTES < bytes; piece++) {
        char *slot = slots[piece % SLOTS];
        copy_together(slot, (const char *)host + piece * SLOT_BYTES, piece_bytes(piece, bytes));
#pragma omp master
        {
            queue_piece(piece, (char *)device + piece * SLOT_BYTES, slot, bytes);
            /* The others are already filling the next slot; the one after it must be free by the barrier. */
            CUDA(cudaEventSynchronize(carried[(piece + 2) % SLOTS]));
        }
    }
    CUDA(cudaStreamSynchronize(stream));
}

static void fetch_piece(size_t piece, const char *device, size_t bytes) {
    if (piece * SLOT_BYTES < bytes)
        queue_piece(piece, slots[piece % SLOTS], device + piece * SLOT_BYTES, bytes);
}

void staging_download(void *host, const void *device, size_t bytes) {
    for (size_t piece = 0; piece < SLOTS - 1; piece++) fetch_piece(piece, device, bytes);
    CUDA(cudaEventSynchronize(carried[0]));
#pragma omp parallel num_threads(threads)
    for (size_t piece = 0; piece * SLOT_BYTES < bytes; piece++) {
#pragma omp master
        {
            /* Refills the slot that was just emptied; the next one must have arrived by the barrier. */
            fetch_piece(piece + SLOTS - 1, device, bytes);
            CUDA(cudaEventSynchronize(carried[(piece + 1) % SLOTS]));
        }
        copy_together((char *)host + piece * SLOT_BYTES, slots[piece % SLOTS], piece_bytes(piece, bytes));
    }
}
