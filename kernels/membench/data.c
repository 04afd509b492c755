#include "data.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Triad's inputs are whole numbers from 1 to 65536: its results are exact, with or without fused
 * multiply-add, and change with the scalar. */
static double triad_b(uint32_t bits) {
    return 1 + (int)(bits & 0xffff);
}

static double triad_c(uint32_t bits) {
    return 1 + (int)(bits >> 16);
}

struct dataset dataset_fill(const struct job *job, size_t number) {
    const uint64_t seed = (uint64_t)number << 48;
    const size_t elements = job->shape.elements;
    uint64_t sum = 0;
    if (job->kernel == KERNEL_SUM) {
        uint32_t *values = job->host[0];
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (size_t i = 0; i < elements; i++) {
            values[i] = scramble(seed + i) | 1; /* Never 0, so that each element counts. */
            sum += values[i];
        }
    } else {
        double *b = job->host[0], *c = job->host[1], *a = job->host[TRIAD_OUTPUT];
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < elements; i++) {
            uint32_t bits = scramble(seed + i);
            a[i] = 0; /* Its page faults belong to no phase. */
            b[i] = triad_b(bits);
            c[i] = triad_c(bits);
        }
    }
    return (struct dataset){.seed = seed, .sum = sum};
}

static double triad_answer(const struct dataset *dataset, double scalar, size_t index) {
    uint32_t bits = scramble(dataset->seed + index);
    return triad_b(bits) + scalar * triad_c(bits);
}

static void verify_triad(const struct dataset *dataset, const struct job *job) {
    const double *a = job->host[TRIAD_OUTPUT], scalar = triad_scalar(job);
    const size_t elements = job->shape.elements;
    size_t wrong = SIZE_MAX;
#pragma omp parallel for schedule(static) reduction(min : wrong)
    for (size_t i = 0; i < elements; i++)
        if (a[i] != triad_answer(dataset, scalar, i)) wrong = smaller(wrong, i);
    if (wrong != SIZE_MAX)
        fail("wrong triad in launch %u: element %zu is %.17g, expected %.17g", job->round, wrong, a[wrong],
             triad_answer(dataset, scalar, wrong));
}

void dataset_verify(const struct dataset *dataset, const struct job *job, uint64_t sum) {
    if (job->kernel == KERNEL_TRIAD)
        verify_triad(dataset, job);
    else if (sum != dataset->sum)
        fail("wrong sum in launch %u: found %" PRIu64 ", expected %" PRIu64, job->round, sum, dataset->sum);
}

void *pageable_array(const struct job *job) {
    const size_t huge_page = 2 * MIB, bytes = divide_up(job->bytes, huge_page) * huge_page;
    void *array = aligned_alloc(huge_page, bytes);
    if (!array) fail("cannot allocate %zu bytes of host memory", bytes);
    return array;
}

void copy_in_parallel(void *to, const void *from, size_t bytes) {
    const size_t piece = 256 * KIB;
#pragma omp parallel for schedule(static)
    for (size_t at = 0; at < bytes; at += piece)
        memcpy((char *)to + at, (const char *)from + at, smaller(piece, bytes - at));
}
