/* machine.h: the cores, memory and GPUs that a process on a host may use. */
#ifndef QSWEEP_HOST_MACHINE_H
#define QSWEEP_HOST_MACHINE_H

#include "runner/host/host.h"

/* A figure is 0, and a string NULL, where it could not be told. */
struct machine {
    uint64_t cores; /* physical ones */
    uint64_t memory_bytes;
    uint64_t gpus;             /* those that the maker's variable leaves */
    uint64_t gpu_memory_bytes; /* of the first of them, as are the rest */
    const char *cuda_arch;
};

int machine_probe(struct arena *arena, struct host *host, struct machine *machine, struct error *err);

#endif
