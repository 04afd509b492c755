/* nvidia.h: the NVIDIA driver's two libraries, loaded at run time.
 *
 * Their binary interface is stable, so a program that launches no kernel of its own needs no CUDA toolkit,
 * runs under any driver, and still starts on a node without one. */
#ifndef KERNELS_NVIDIA_H
#define KERNELS_NVIDIA_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are those of cuda.h. */
enum { DRIVER_OUT_OF_MEMORY = 2, DRIVER_DEVICE_UNAVAILABLE = 46, DRIVER_NO_DEVICE = 100 };
enum { DRIVER_MEMORYTYPE_UNIFIED = 4 };
enum gpu_attribute {
    GPU_MAX_THREADS_PER_BLOCK = 1,
    GPU_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    GPU_WARP_SIZE = 10,
    GPU_CLOCK_RATE = 13,
    GPU_MULTIPROCESSOR_COUNT = 16,
    GPU_COMPUTE_MODE = 20,
    GPU_ECC_ENABLED = 32,
    GPU_MEMORY_CLOCK_RATE = 36,
    GPU_GLOBAL_MEMORY_BUS_WIDTH = 37,
    GPU_L2_CACHE_SIZE = 38,
    GPU_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    GPU_ASYNC_ENGINE_COUNT = 40,
    GPU_COMPUTE_CAPABILITY_MAJOR = 75,
    GPU_COMPUTE_CAPABILITY_MINOR = 76,
    GPU_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
    GPU_MANAGED_MEMORY = 83,
};

/* CUDA_MEMCPY2D. */
struct driver_copy_2d {
    struct driver_copy_side {
        size_t x, y;
        int memory_type;
        const void *host, *device, *array;
        size_t pitch;
    } from, to;
    size_t width, height;
};

/* Name, suffix of the exported symbol, parameters. Device addresses are pointers: both are 64 bits wide. */
/* clang-format off */
#define DRIVER_FUNCTIONS(F) \
    F(cuInit, "", unsigned flags) \
    F(cuGetErrorString, "", int error, const char **text) \
    F(cuDriverGetVersion, "", int *version) \
    F(cuDeviceGetCount, "", int *count) \
    F(cuDeviceGet, "", int *device, int index) \
    F(cuDeviceGetName, "", char *name, int size, int device) \
    F(cuDeviceGetPCIBusId, "", char *address, int size, int device) \
    F(cuDeviceGetAttribute, "", int *value, int attribute, int device) \
    F(cuDeviceTotalMem, "_v2", size_t *bytes, int device) \
    F(cuDeviceCanAccessPeer, "", int *can, int device, int peer) \
    F(cuDevicePrimaryCtxRetain, "", void **context, int device) \
    F(cuCtxSetCurrent, "", void *context) \
    F(cuCtxSynchronize, "", void) \
    F(cuCtxEnablePeerAccess, "", void *peer, unsigned flags) \
    F(cuCtxDisablePeerAccess, "", void *peer) \
    F(cuMemGetInfo, "_v2", size_t *available, size_t *total) \
    F(cuMemAlloc, "_v2", void **memory, size_t bytes) \
    F(cuMemFree, "_v2", void *memory) \
    F(cuMemAllocHost, "_v2", void **memory, size_t bytes) \
    F(cuMemFreeHost, "", void *memory) \
    F(cuMemsetD8, "_v2", void *memory, unsigned char value, size_t bytes) \
    F(cuMemcpy, "", void *to, const void *from, size_t bytes) \
    F(cuMemcpy2DUnaligned, "_v2", const struct driver_copy_2d *copy) \
    F(cuMemcpyPeer, "", void *to, void *to_context, const void *from, void *from_context, size_t bytes)
/* clang-format on */

/* Valid once `gpu_count` has returned more than 0. Each returns 0 or an error. */
extern struct driver {
#define DRIVER_FIELD(name, suffix, ...) int (*name)(__VA_ARGS__);
    DRIVER_FUNCTIONS(DRIVER_FIELD)
} driver;

/* DRIVER(cuMemFree(memory)) makes the call, and fails with its text unless it succeeds. */
#define DRIVER(call) driver_check(driver.call, #call)
void driver_check(int error, const char *call);

/* The GPUs this process may use; 0 where there is no driver. Fails if the driver is there but broken. */
int gpu_count(void);

/* A number is NAN, and a text empty, where the driver does not tell. */
struct gpu {
    int handle;
    char name[256], pci_address[32], uuid[96], driver_version[96];
    size_t memory_bytes;
    double peak_gb_per_s;
    double pcie_generation, pcie_lanes, link_gb_per_s; /* In one direction. */
    double used_bytes, processes, busy_percent;        /* This process counts too once it has used the GPU. */
};

struct gpu gpu_describe(int index);
int gpu_attribute(const struct gpu *gpu, enum gpu_attribute attribute);

#ifdef __cplusplus
}
#endif
#endif
