/* data.h: the host's side: data sets, and the answers that they must give. */
#ifndef MEMBENCH_DATA_H
#define MEMBENCH_DATA_H

#include "backend.h"

#ifdef __cplusplus
extern "C" {
#endif

struct dataset {
    uint64_t seed, sum;
};

/* Fills the job's host inputs with data set `number`. */
struct dataset dataset_fill(const struct job *job, size_t number);

/* Fails unless `sum`, or every element of triad's output, is exactly right for the job's round. */
void dataset_verify(const struct dataset *dataset, const struct job *job, uint64_t sum);

/* Ordinary host memory for one array, aligned to a huge page, to be released with `free`. */
void *pageable_array(const struct job *job);

/* memcpy on all threads, each taking the part that it would compute on. */
void copy_in_parallel(void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
